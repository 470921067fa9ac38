"""The cache may save work, but never changes where a link leads."""

from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.config.options import parse_options
from crawler.crawl.link_cache import LinkCache
from crawler.page.model import Page
from crawler.urls.rules import UrlRules

ORIGIN = "http://site.test"
PIECES = [
    *(
        "a",
        "b",
        "中",
        "%e4",
        "/",
        "//",
        "../",
        "./",
        "..",
        "%2e%2e/",
        "\\",
        "?",
        "?q=中",
        " ",
        "\n",
    ),
    *(".", "%2e", "%", "'", ";", "?a=%3D&b", "forum.php?mod=viewthread&tid=1&extra=", "tel:"),
    *(":", "http:", "#x", "a#", "utm_source=x", ORIGIN, "https://www.site.test/", "//else.test/"),
]
BASES = [
    *(ORIGIN + path for path in ("/", "/a", "/a/", "/a/b?x=/y/", "/a//b/", "//a/", "/b/a/b")),
    "http://else.test/a/",
]
hrefs = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
visits = st.tuples(st.sampled_from(BASES), st.sampled_from(["UTF-8", "GBK"]))


def linking(base, encoding, links):
    return Page(base, encoding, links, content=None, dates=None)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(hrefs, max_size=30), st.lists(visits, min_size=2, max_size=8))
def test_remembered_links_are_those_that_resolving_gives(links, pages):
    cache = LinkCache(ORIGIN, UrlRules(ORIGIN, "/", parse_options({"site": ORIGIN})))
    links = [href for href in links if not href.startswith("#")]
    ids = {}
    for base, encoding in pages:
        page = linking(base, encoding, links)
        remembered, rest = cache.split(page)
        for url in rest:
            ids.setdefault(url, len(ids) + 1)
        assert remembered | {ids[url] for url in rest} == {ids[url] for url in cache.urls(page)}
        cache.remember({url: ids[url] for url in rest})


def test_a_known_link_is_not_resolved_again():
    cache = LinkCache(ORIGIN, UrlRules(ORIGIN, "/", parse_options({"site": ORIGIN})))
    cache.remember({ORIGIN + "/a/1.html": 7})
    page = linking(
        ORIGIN + "/b/", "UTF-8", ["/a/1.html", "../a/1.html#top", "#", "tel:1", "2.html"]
    )
    assert cache.split(page) == ({7}, [ORIGIN + "/b/2.html"])


def test_a_large_site_is_remembered_for_the_most_part_and_never_wrongly():
    cache = LinkCache(ORIGIN, UrlRules(ORIGIN, "/", parse_options({"site": ORIGIN})))
    cache.remember({f"{ORIGIN}/{n}": n for n in range(1, 200_000)})
    asked = range(1, 400_000, 100)
    ids, rest = cache.split(linking(ORIGIN + "/", "UTF-8", [f"/{n}" for n in asked]))
    assert ids == set(asked) - {int(url.rpartition("/")[2]) for url in rest}
    assert max(ids) < 200_000
    assert len(ids) > 1800
