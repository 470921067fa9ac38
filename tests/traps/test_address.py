import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.traps.address import DAYS, MONTHS, parse, pattern_of
from crawler.urls.globs import Glob

ORIGIN = "https://example.com"


@pytest.mark.parametrize(
    ("target", "pattern"),
    [
        ("/", "/"),
        ("/calendar?month=7", "/calendar?*"),
        ("/2027/05/", "/*/*"),
        ("/shop/red/large/", "/shop/*"),
        ("/zh/shop/red/large/", "/zh/shop/*"),
        ("/venue/opera/calendar/2027/05", "/venue/*/calendar/*"),
        ("/news.php/more/more/", "/news.php/*"),
        ("/list-3-0-12-0-1.html", "/list-*"),
        ("/forum.php?mod=forumdisplay&fid=2", "/forum.php?mod=forumdisplay*"),
        ("/about?s=a8Kd9x", "/*?s=*"),
        ("/read?id=5f3a9c0e77b1", "/read?*"),
        ("/%E6%96%B0%E9%97%BB/12", "/%E6%96%B0%E9%97%BB/*"),
    ],
)
def test_pattern(target, pattern):
    assert pattern_of(ORIGIN + target) == pattern


PIECES = ["/", "?", "&", "=", "-", "a", "zh", "07", "2027", "%E6", "events", "x.php", "m=list"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "s=", "5f3a9c0e77b1", "page"]), max_size=12))
def test_pattern_allows_its_own_address(pieces):
    url = f"{ORIGIN}/{''.join(pieces)}"
    assert Glob(pattern_of(url), ORIGIN).matches(url)


@pytest.mark.parametrize(
    ("target", "period"),
    [
        ("/events/2027-05/", MONTHS),
        ("/calendar/2027/may", MONTHS),
        ("/?m=202705", MONTHS),
        ("/c.asp?y=2027&m=5", MONTHS),
        ("/c?date=2027-05-01&view=month", MONTHS),
        ("/c.asp?y=2027&m=5&d=1", DAYS),
        ("/rili/20270501.html", DAYS),
        ("/2027/05/a-post/", None),
        ("/2027/05/1234.html", None),
        ("/read?id=2027", None),
        ("/thread-5678-1-1.html", None),
    ],
)
def test_period(target, period):
    assert parse(ORIGIN + target).period == period


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/tag/a/page/2/", "/tag/a/page/3/", True),
        ("/tag/a/page/2/", "/tag/b/page/2/", False),
        ("/l?page=2&tag=1", "/l?tag=1&page=3", True),
        ("/l?page=2&tag=1", "/l?page=2&tag=2", False),
        ("/list_5_2.html", "/list_5_3.html", True),
        ("/?paged=2", "/?p=2", False),
    ],
)
def test_series(one, other, same):
    assert (parse(ORIGIN + one).series == parse(ORIGIN + other).series) == same


@pytest.mark.parametrize("piece", ["a", "1", "-", "a-", "1a", "/a", "--a", "?a=1&", "%25"])
def test_very_long_address(piece):
    url = f"{ORIGIN}/{piece * 4000}!"
    assert Glob(pattern_of(url), ORIGIN).matches(url)
