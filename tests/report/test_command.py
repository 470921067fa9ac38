import pytest
from lxml import html

from crawler import api
from tests.support.pages import articles


def test_it_writes_the_one_file_that_was_asked_for(site, sitecomb):
    site.routes = articles(3)
    sitecomb.crawl("--auth", "me:hunter2", "--header", "X-Key: opensesame")
    published = sitecomb.files()
    for name in ("r.html", "r.csv"):
        outcome = sitecomb.on_state("report", site.origin, "--output", f"out/{name}", "--json")
        assert (outcome.json["listed"], outcome.json["public"]) == (4, False)
        text = (sitecomb.folder / "out" / name).read_text()
        assert not any(word in text for word in ("hunter2", "opensesame", str(sitecomb.folder)))
    assert "No broken link" in (sitecomb.folder / "out/r.html").read_text()
    assert len(list((sitecomb.folder / "out").iterdir())) == 2
    assert sitecomb.files() == published
    assert "anyone" in sitecomb.on_state("report", site.origin, "--output", "www/r.html").stderr


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ([], 2, "--output"),
        (["--output", "r.pdf"], 2, ".html or .csv"),
        (["--output", "r.html"], 1, "has not been crawled"),
    ],
)
def test_mistakes_write_nothing(sitecomb, words, code, message):
    assert message in sitecomb.on_state("report", "shop.test", *words, code=code).stderr
    assert not list(sitecomb.folder.iterdir())


def test_a_failure_leaves_the_old_report(blog, tmp_path):
    (tmp_path / "r.csv").write_text("old")
    with pytest.raises(api.SitecombError, match="Cannot write"):
        api.report(blog.origin, tmp_path / "r.csv" / "r.csv", state=blog.state)
    assert (tmp_path / "r.csv").read_text() == "old"


def first_words(site, folder):
    """Those of the page, and the first row of the CSV."""
    for name in ("r.html", "r.csv"):
        api.report(site, folder / name)
    page = html.parse(folder / "r.html").xpath("//main/*")[0].text_content()
    return page, (folder / "r.csv").read_text().splitlines()[1]


def test_a_held_run_comes_first(site, tmp_path):
    site.routes = articles(14)
    api.crawl(site.origin, output=tmp_path / "www")
    site.routes = articles(14, head='<meta name="robots" content="noindex">')
    api.crawl(site.origin, output=tmp_path / "www")
    assert all("Held back" in words for words in first_words(site.origin, tmp_path))
    assert len(html.parse(tmp_path / "r.html").xpath("//*[@id='held']//tbody/tr")) == 14
    assert (tmp_path / "r.csv").read_text().count("removal_held") == 14


@pytest.mark.parametrize("after_a_good_run", [False, True])
def test_a_failed_run_comes_first(site, tmp_path, after_a_good_run):
    site.routes = articles(2)
    if after_a_good_run:
        api.crawl(site.origin, output=tmp_path / "www")
    site.close()
    with pytest.raises(api.SitecombError) as failure:
        api.crawl(site.origin, output=tmp_path / "www")
    for words in first_words(site.origin, tmp_path):
        assert "failed" in words
        assert str(failure.value) in words
        assert ("the run before it" in words) == after_a_good_run
