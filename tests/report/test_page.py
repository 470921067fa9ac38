"""The HTML report in a real browser."""

import shutil

import pytest

from crawler import api


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=offline)


@pytest.fixture(scope="module")
def report(blog, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    api.report(blog.origin, path, state=blog.state)
    return path.as_uri()


@pytest.fixture
def tab(report, browser):
    """The report, which must get by without a request, an error or a dialog."""
    with browser.new_page() as tab:
        events = []
        tab.on("request", lambda request: events.append(request.url))
        for name in ("console", "pageerror", "dialog"):
            tab.on(name, lambda event: events.append(event))
        tab.goto(report)
        yield tab
        assert events == [report]


def column(tab, table, number=1):
    return tab.locator(f"#{table} tbody tr:visible td:nth-child({number})").all_inner_texts()


def test_it_leads_with_what_needs_action(tab):
    assert tab.locator("html").get_attribute("lang") == "en"
    assert tab.locator("h2").first.inner_text() == "Needs action"
    targets = [link.get_attribute("href") for link in tab.locator(".actions a").all()]
    assert {target: column(tab, target[1:]) for target in targets} == {
        "#broken": ["/missing", "/deleted"],
        "#failing": ["/flaky"],
        "#chains": ["/one 301"],
        "#rendered": ["/app needs JavaScript"],
        "#routes": column(tab, "routes")[:1],
        "#canonicals": ["/scripted"],
        "#orphans": ["/lonely", "/unlinked"],
    }
    assert "#/cart" in column(tab, "routes")[0]


def test_changes_and_charts(tab):
    assert {"/新闻", "/app needs JavaScript"} < set(column(tab, "added"))
    assert (column(tab, "changed")[-1], column(tab, "removed")) == ("/edited", ["/deleted"])
    assert tab.locator("#over-time circle").count() == 2
    for chart, bars in {
        "by-depth": "Start page 1 1 click 20 Orphans 2",
    }.items():
        assert tab.locator(f"#{chart} dl").inner_text().split() == bars.split()


def test_what_a_site_wrote_stays_text(tab):
    assert "<img src=x onerror=alert(1)></td><script>alert(2)</script>" in column(tab, "added", 2)
    for table in ("#families", "#no-description"):
        assert "</td><script>alert(2)</script>" in tab.locator(table).text_content()
    assert column(tab, "canonicals", 2) == ["javascript:alert(3)"]
    assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 1)
    assert tab.locator("a:not([href^='http'], [href^='#'])").count() == 0


def test_the_policy_lets_no_other_script_run(report, browser):
    with browser.new_page() as tab:
        tab.goto(report)
        tab.locator("h1").evaluate("h1 => h1.setAttribute('onclick', 'this.remove()')")
        tab.locator("h1").click()
        assert tab.locator("h1").count() == 1


def test_folding_search_and_sorting(blog, tab):
    table = tab.locator("#push-baidu")
    assert table.locator("output").inner_text() == "Showing 10 of 23."
    for typed in ("新闻", blog.url("/%e6%96%b0")):
        table.get_by_role("searchbox").fill(typed)
        assert column(tab, "push-baidu") == ["/新闻"]
    table.get_by_role("searchbox").fill("")
    table.get_by_text("Show all").click()
    for order in (range(1, 24), range(23, 0, -1)):
        table.get_by_text("Place in the queue").click()
        assert column(tab, "push-baidu", 2) == list(map(str, order))


def test_it_fits_a_phone(tab):
    tab.set_viewport_size({"width": 340, "height": 700})
    assert tab.locator("html").evaluate("root => root.scrollWidth") <= 340
