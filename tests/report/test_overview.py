"""`report` with no site, and what the access logs add to `why`, `status` and the report."""

import csv
import time

import pytest
from lxml import html

from tests.report.test_families import texts
from tests.support.pages import articles, error, page, redirect

AGENT = "Mozilla/5.0 (compatible; Baiduspider/2.0)"


def log_line(target, status):
    when = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime())
    return f'203.0.113.5 - - [{when}] "GET {target} HTTP/1.1" {status} 9 "-" "{AGENT}"\n'


@pytest.fixture
def agency(site, sitecomb):
    """A site that grew and has a log, one that fails, one that is new and one that is damaged."""
    names = ["shop.test", "down.test", "www.new.test/blog/", "damaged.test"]
    sites = "".join(f'[[sites]]\nsite = "http://{name}"\n' for name in names)
    (sitecomb.folder / "sitecomb.toml").write_text(f'[defaults]\nstate = "kept"\n{sites}')
    (sitecomb.state / "damaged.test").mkdir(parents=True)
    (sitecomb.state / "damaged.test/state.sqlite").write_text("no database" * 20)
    for count in (2, 5):
        site.routes = {f"http://www.shop.test{path}": to for path, to in articles(count).items()}
        site.routes["http://shop.test/"] = redirect("http://www.shop.test/")
        sitecomb.run("run", "shop.test")
    site.routes = {"http://down.test/": error(404), "http://down.test/a": page()}
    sitecomb.run("run", "down.test", code=1)
    visits = [("/post/0", 200), ("/post/1", 503), ("/find/1", 200)]
    (sitecomb.folder / "access.log").write_text("".join(log_line(*each) for each in visits))
    sitecomb.run("logs", "shop.test", "access.log", "--trust-agent")
    return sitecomb


def test_every_site_has_a_row_and_the_logs_show_everywhere(agency):
    written = agency.run("report", "--output", "out/all #1.html", "--json").json
    overview = html.fromstring((agency.folder / written["path"]).read_bytes())
    cells = [
        [" ".join(td.text_content().split()) for td in tr] for tr in overview.xpath("//tbody/tr")
    ]
    assert [(row[0].split()[0], row[1]) for row in cells] == [
        ("down.test", "failing"),
        ("damaged.test", "failing"),
        ("www.new.test/blog/", "not run yet"),
        ("www.shop.test", "ok"),
    ]
    assert cells[3][2:] == ["6", "+3", "6", "3", "1"]
    assert overview.xpath("//tbody//a/@href")[-1] == "all%20%231-sites/shop.test.html"

    report = html.fromstring((agency.folder / "out/all #1-sites/shop.test.html").read_bytes())
    assert texts(report, "families", "Baidu's visits")["/post/*"] == ("2",)
    assert texts(report, "errors-baidu", "Answer") == {"/post/1 listed": ("503",)}
    assert texts(report, "wasted-baidu", "Line for robots.txt") == {
        "/find/*": ("Disallow: /find/",)
    }

    agency.run("report", "--output", "all.csv")
    with (agency.folder / "all.csv").open(encoding="utf-8-sig") as sheet:
        shop = [*csv.DictReader(sheet)][-1]
    assert (shop["Site"], shop["Change in 30 days"]) == ("www.shop.test", "3")

    status = agency.run("status", "shop.test", "--json")
    assert "www.shop.test: ok" in status.text
    assert status.json["sites"][0]["spiders"]["engines"]["baidu"]["fetched"] == 1
    assert "Baiduspider fetched 1 of 6" in status.text
    why = agency.run("why", "shop.test/post/1", "--json")
    assert "got 503" in why.text
    assert why.json["spiders"][0]["last_status"] == 503


def test_with_no_site_and_no_file_it_asks_for_one(sitecomb):
    assert "Name a site" in sitecomb.run("report", "--output", "all.html", code=2).stderr


def test_a_message_names_a_site_as_it_is_typed(sitecomb):
    outcome = sitecomb.on_state("report", "www.shop.test:81/blog/", "--output", "r.html", code=1)
    assert "www.shop.test:81/blog/ has not been crawled" in outcome.stderr
