import pytest

from tests.support.pages import articles, page


def test_an_unseen_page_is_listed_as_the_last_crawl_would_and_sent_alone(site, sitecomb, baidu):
    site.routes = articles(30)
    sitecomb.crawl("--format", "txt", "--exclude", "/post/1*")
    before = sitecomb.lines("sitemap.txt")
    site.routes["/unlinked"] = page("/")
    site.visits.clear()
    sitecomb.on_state("push", site.origin, "--url", site.url("/unlinked?utm_source=a#top"))
    assert baidu.accepted == [site.url("/unlinked")]
    assert sitecomb.lines("sitemap.txt") == [*before, "/unlinked"]
    assert not [target for target in site.targets if target.startswith("/post")]
    sitecomb.crawl()
    assert "/unlinked" in sitecomb.listed()


def test_a_listed_page_costs_no_request_and_goes_twice_only_when_told(site, sitecomb, baidu):
    site.routes = articles(3)
    sitecomb.crawl()
    site.visits.clear()
    push = ("push", site.origin, "--url", "/post/2")
    baidu.quota = 0
    sitecomb.on_state(*push)
    baidu.quota = 1
    sitecomb.on_state("push", site.origin)
    baidu.quota = 10
    assert "--resend" in sitecomb.on_state(*push).stdout
    assert baidu.accepted == [site.url("/post/2")]
    sitecomb.on_state(*push, "--resend")
    assert (baidu.accepted, site.visits) == ([site.url("/post/2")] * 2, [])


def test_pages_that_cannot_go_are_refused_with_the_reason(site, sitecomb, baidu):
    site.routes = articles(2)
    sitecomb.crawl()
    (sitecomb.folder / "sitecomb.toml").write_text(
        f'[[sites]]\nsite = "{site.origin}"\noutput = "www"\n'
        '[[sites.rules]]\nmatch = "/post/1"\npush = false\n'
    )
    site.routes["/hidden"] = page(head='<meta name="robots" content="noindex">')
    named = [word for path in ("/hidden", "/gone", "/post/1") for word in ("--url", path)]
    said = sitecomb.on_state("push", site.origin, *named, code=1).stderr
    assert all(words in said for words in ("noindex", "not found", "push = false"))
    sitecomb.on_state("push", site.origin, "--url", "https://other.test/", code=2)
    assert not baidu.visits
    sitecomb.on_state("push", site.origin)
    assert set(baidu.accepted) == {site.url("/"), site.url("/post/0")}


@pytest.mark.parametrize("path", ["/post/1.html", "/2024/hello/", "/?p=1&a=b"])
def test_a_page_in_the_place_of_a_site_says_what_to_type(published, sitecomb, baidu, path):
    url = published.add(path)[0]
    said = sitecomb.on_state("push", url, code=2).stderr.replace("'", "")
    assert f"sitecomb push https://example.test --url {url}\n" in said
    assert not baidu.visits


def test_the_page_that_a_site_was_crawled_from_names_that_site(site, sitecomb, baidu):
    site.routes = {"/index.php": page()}
    sitecomb.crawl(site=site.url("/index.php"))
    sitecomb.on_state("push", site.url("/index.php"))
    assert baidu.accepted == [site.url("/index.php")]
