"""Address families, the rules that the report offers for them, and what stands in Baidu's way."""

import csv
import re

import pytest
from lxml import html

from crawler import api
from crawler.config.file import load
from crawler.report import families
from crawler.site import census
from crawler.store import census as stored_census
from crawler.wording import summary_lines
from tests.support.pages import file, page, prose, redirect
from tests.support.site import Site

DATED = '<meta property="article:published_time" content="2024-03-05T10:00:00+08:00">'
NEWS = [f"/news/{n}.html" for n in range(6)]
ARCHIVE = [f"/news/old/{n}.html" for n in range(4)]
GUIDES = [f"/guide/{n}" for n in range(4)]
COPIES = [f"/copy/{n}/of-the-first" for n in range(2)]


def described(text):
    return f'<meta name="description" content="{text}">'


def rows(report, table):
    """Each row by its first cell, with each cell by its column."""
    return {
        row[0].text_content(): {cell.get("data-label"): cell for cell in row}
        for row in report.xpath(f"//*[@id='{table}']//tbody/tr")
    }


def texts(report, table, *columns):
    return {
        name: tuple(cells[column].text_content() for column in columns)
        for name, cells in rows(report, table).items()
    }


class Portal:
    """A site that is crawled as its sitecomb.toml says."""

    def __init__(self, site, folder, settings="", state="state"):
        self.site, self.folder, self.settings = site, folder, settings
        self.state = state
        self.config = folder / "sitecomb.toml"

    def crawl(self, pasted=""):
        keys, rules = (pasted, "") if pasted.startswith("allow") else ("", pasted)
        self.config.write_text(
            f'[[sites]]\nsite = "{self.site.origin}"\n{keys}\n'
            f'state = "{self.state}"\n{self.settings}\n{rules}'
        )
        (settings,) = load(self.config).sites
        self.summary = api.crawl(settings.model_copy(update={"accept_changes": True}))
        listed = api.listed(self.site.origin, config=self.config)
        return {url.removeprefix(self.site.origin) for url in listed}

    def report(self):
        api.report(self.site.origin, self.folder / "r.html", config=self.config)
        return html.parse(self.folder / "r.html")

    def sheet(self):
        api.report(self.site.origin, self.folder / "r.csv", config=self.config)
        with (self.folder / "r.csv").open(encoding="utf-8-sig", newline="") as sheet:
            return {row["URL"].removeprefix(self.site.origin): row for row in csv.DictReader(sheet)}


def portal_routes():
    routes = {path: page(title=path, head=DATED + described(path)) for path in NEWS}
    routes |= {path: page(title=path, head=described("One for all")) for path in ARCHIVE}
    routes |= {path: page(title="Guide", head=DATED) for path in GUIDES}
    routes |= dict.fromkeys(COPIES, page(title=NEWS[0], text=prose(NEWS[0]), head=DATED))
    routes |= {
        path: page(title=path, head=described(path)) for path in ("/about", "/tmp/1", "/tag/1")
    }
    routes["/go/1"] = redirect(NEWS[1])
    script = "<button onclick=\"location.href='/scripted/1'\">More</button>"
    home = page(*routes, "/account/logout", title="Home", head=described("Home"), body=script)
    return routes | {"/": home, "/scripted/1": page(title="", head=DATED + described("Scripted"))}


SETTINGS = 'exclude = ["/tmp/*"]\n[[sites.rules]]\nmatch = "/tag/*"\nlisted = false\n'


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Site() as site:
        site.routes = portal_routes()
        portal = Portal(site, tmp_path_factory.mktemp("portal"), SETTINGS)
        portal.listed = portal.crawl()
        yield portal


def test_each_family_has_its_counts_kind_dates_and_examples(portal):
    report = portal.report()
    found = texts(report, "families", "Listed", "Left out", "With a date", "Kind")
    assert next(iter(found)) == "/news/*.html"
    assert found["/news/*.html"] == ("6", "0", "100%", "articles")
    assert found["/news/old/*.html"] == ("4", "0", "0%", "articles")
    assert found["/copy/*/*"] == ("0", "2", "", "the same page as another address")
    assert sum(int(cells[0]) for cells in found.values()) == len(portal.listed)
    examples = rows(report, "families")["/guide/*"]["Examples"]
    assert [title.text for title in examples.find_class("title")] == ["Guide"] * 3


@pytest.mark.parametrize(
    ("family", "effect", "gained", "lost"),
    [
        ("/guide/*", "Leave out", [], GUIDES),
        ("/news/old/*.html", "Leave out", [], ARCHIVE),
        # Once its original is left out, a copy stands for it.
        ("/news/*.html", "Leave out", COPIES[:1], NEWS),
        ("/*", "Leave out", [], ["/about"]),
        ("/copy/*/*", "Treat as real pages", COPIES, []),
        ("/tmp/*", "Undo your rule", ["/tmp/1"], []),
        ("/tag/*", "Undo your rule", ["/tag/1"], []),
    ],
)
def test_a_pasted_rule_does_what_the_report_says(portal, tmp_path, family, effect, gained, lost):
    cell = rows(portal.report(), "families")[family]["Rule to paste"]
    assert cell.findtext(".//summary") == effect
    changed = Portal(portal.site, tmp_path, SETTINGS)
    assert changed.crawl() == portal.listed
    assert changed.crawl(cell.findtext(".//pre")) == portal.listed - set(lost) | set(gained)


@pytest.mark.parametrize("family", ["/", "/account/*"])
def test_no_rule_touches_the_start_page_or_a_link_that_acts(portal, family):
    assert rows(portal.report(), "families")[family]["Rule to paste"].find(".//pre") is None


def test_no_rule_where_an_exception_would_list_what_the_owner_left_out(portal, tmp_path):
    changed = Portal(portal.site, tmp_path, SETTINGS)
    changed.crawl(f'[[sites.rules]]\nmatch = "{ARCHIVE[0]}"\nlisted = false')
    (rule,) = texts(changed.report(), "families", "Rule to paste")["/news/*.html"]
    assert rule == "None: the pattern also covers other listed pages."


def test_an_address_that_acts_is_no_link(portal):
    report = portal.report()
    assert "/account/logout" in rows(report, "left-out")
    assert not report.xpath("//a[contains(@href, 'logout')]")


def test_obstacles_are_grouped_by_family(portal):
    report = portal.report()
    assert texts(report, "no-title", "Pages") == {"/scripted/*": ("1",)}
    assert texts(report, "script-only", "Pages") == {"/scripted/*": ("1",)}
    assert texts(report, "shared-title", "Pages") == {"/guide/*": ("4",)}
    assert texts(report, "no-description", "Pages") == {"/guide/*": ("4",)}
    assert texts(report, "shared-description", "Pages") == {"/news/old/*.html": ("4",)}
    assert [*texts(report, "no-date", "Pages").items()] == [
        ("/news/old/*.html", ("4",)),
        ("/*", ("1",)),
    ]
    assert texts(report, "redirected-links", "Addresses", "Linked from") == {"/go/*": ("1", "/")}
    assert not rows(report, "slow")
    sheet = portal.sheet()
    assert sheet[GUIDES[0]]["Obstacles"] == "shared_title no_description"
    assert (sheet[NEWS[1]]["Obstacles"], sheet[NEWS[1]]["Address family"]) == ("", "/news/*.html")


def test_the_json_ld_on_offer_dates_an_article(portal, site, tmp_path):
    markup = portal.report().findtext(".//*[@id='no-date']/pre")
    markup = markup.replace("YYYY-MM-DDThh:mm:ss", "2024-05-06T07:08:09")
    site.routes = {"/": page("/a"), "/a": page(head=markup.replace("PAGE_URL", site.url("/a")))}
    (dated := Portal(site, tmp_path)).crawl()
    assert dated.sheet()["/a"]["lastmod"] == "2024-05-06"
    assert not rows(dated.report(), "no-date")


def test_a_slow_page(site, tmp_path, monkeypatch):
    site.routes = {"/": page("/slow/1"), "/slow/1": page(delay=0.3)}
    (portal := Portal(site, tmp_path)).crawl()
    monkeypatch.setattr(stored_census, "SLOW_MS", 250)
    assert "/slow/*" in rows(portal.report(), "slow")


def test_the_first_summary_names_the_largest_families(portal, tmp_path, monkeypatch):
    assert re.search(r"6  /news/\*\.html, such as http", "\n".join(summary_lines(portal.summary)))
    monkeypatch.setattr(census, "_SAMPLE", 10)
    (again := Portal(portal.site, tmp_path, SETTINGS)).crawl()
    assert "estimated from a sample" in "\n".join(summary_lines(again.summary))
    again.crawl()
    assert not again.summary.families


def test_past_the_limit_on_families_no_address_is_lost(portal, monkeypatch):
    monkeypatch.setattr(families, "_MOST_FAMILIES", 2)
    monkeypatch.setattr(families, "_SAMPLE", 0)
    found = texts(portal.report(), "families", "Listed")
    assert (len(found), "Other addresses" in found) == (3, True)
    assert sum(int(count) for (count,) in found.values()) == len(portal.listed)


def test_a_trap_among_routes_in_the_query_is_not_named_as_the_whole_site(site, tmp_path, any_state):
    def month(visit):
        number = int(visit.target.rpartition("=")[2])
        return page(f"/?month={number + 1}", text="本月没有活动。")

    posts = [f"/?news/{n}.html" for n in range(5)]
    site.routes = {"/": page(*posts, "/?month=1"), **dict.fromkeys(posts, page())}
    missing = site.fallback
    site.fallback = lambda visit: month if visit.target.startswith("/?month=") else missing
    portal = Portal(site, tmp_path, state=any_state)
    listed = portal.crawl()
    ((pattern, (line,)),) = texts(portal.report(), "traps", "Line for robots.txt").items()
    assert pattern == "/?month=*"
    assert (line == "Disallow: /?month=") == (listed == {"/", *posts})
    with load(portal.config).sites[0].location.open_existing() as db, db.transaction():
        assert db.execute("UPDATE verdicts SET detail = '/?*' WHERE reason = 'trap'")
        assert [*census.narrowed_traps(db, "baidu", {"/?*": 1})] == ["/?month=*"]


def test_both_engines(site, tmp_path, any_state):
    site.routes = {
        "/robots.txt": file("User-agent: Googlebot\nDisallow: /cn/"),
        "/": page("/cn/1", "/cn/2", "/world/1"),
        "/world/1": page(head='<meta name="baiduspider" content="noindex">'),
        **dict.fromkeys(["/cn/1", "/cn/2"], page()),
    }
    (portal := Portal(site, tmp_path, 'profile = "both"', any_state)).crawl()
    report = portal.report()
    assert [dd.text_content() for dd in report.xpath("//*[@class='card listed']/dd")] == ["3", "2"]
    assert texts(report, "families", "Listed for Baidu", "Listed for Google")["/cn/*"] == ("2", "0")
    assert [*rows(report, "only-baidu")] == ["/cn/1", "/cn/2"]
    assert texts(report, "only-google", "Reason") == {"/world/1": ("marked noindex",)}
    row = portal.sheet()["/cn/1"]
    assert (row["Status"], row["Status for Google"], row["Reason for Google"]) == (
        "listed",
        "not_listed",
        "robots",
    )


def test_a_page_that_is_never_pushed_is_not_waiting(site, tmp_path):
    site.routes = {"/": page("/a"), "/a": page()}
    (portal := Portal(site, tmp_path)).crawl('[[sites.rules]]\nmatch = "/a"\npush = false')
    assert {path: row["Push to Baidu"] for path, row in portal.sheet().items() if path} == {
        "/": "waiting",
        "/a": "",
    }
    assert api.why(site.url("/a"), config=portal.config).push_barred
