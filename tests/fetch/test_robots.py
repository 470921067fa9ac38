import pytest

from crawler.fetch.robots import SIZE_LIMIT, Robots

ORIGIN = "https://site.test"
EVERYONE = "User-agent: *\n"


def forbids(text, target, robot="sitecomb", charset="utf-8"):
    return Robots(text.encode(charset)).forbids(ORIGIN + target, robot)


@pytest.mark.parametrize(
    ("lines", "forbidden", "allowed"),
    [
        ("Disallow: /a", "/ab?c", "/A"),
        ("Disallow: /", "/", "/robots.txt"),
        ("Disallow:\nDisallow: /a # note", "/a", "/b"),
        ("Allow: /a/b\nDisallow: /a/", "/a/c", "/a/b/c"),
        ("Allow: /a\nDisallow: /*.htm", "/a.htm", "/a"),
        ("Disallow: /a\nAllow: /a\nDisallow: /b", "/b", "/a"),
        ("Disallow: /\nAllow: /$", "/?a", "/"),
        ("Disallow: /*.php$", "/a.php/b.php", "/a.php?b"),
        ("Disallow: /*?*", "/a?", "/a"),
        ("Disallow: /a$b", "/a$b", "/a"),
        ("Disallow: /a%2A", "/a*", "/ab"),
        ("Disallow: /%7ea%2fb", "/~a%2Fb", "/~a/b"),
        ("Disallow: /中", "/%e4%b8%ad", "/%E4%B8%AE"),
        ("Disallow: /s?q=中", "/s?q=%D6%D0", "/s?q="),
        ("Disallow: /f?a[]", "/f?a%5B%5D=1", "/f?a"),
        ("disallow /a\nDisallow all of /b", "/a", "/b"),
        ("\u3000Disallow：/a", "/a", "/b"),
        pytest.param(
            "Disallow: " + "*a" * 50 + "b", "/" + "a" * 50 + "b", "/" + "a" * 2000, id="*"
        ),
    ],
)
def test_matching(lines, forbidden, allowed):
    assert forbids(EVERYONE + lines, forbidden)
    assert forbids(EVERYONE + lines, allowed) is None


GROUPS = """\
Disallow: /stray
User-agent: *
Disallow: /all
User-agent: baiduspider/2.0

Sitemap: https://site.test/a.xml
User-agent: 360Spider
Disallow: /one
User-agent: Baiduspider-image
Disallow: /image
User-agent: Baiduspider
Disallow: /two
User-agent: Googlebot
"""


@pytest.mark.parametrize(
    ("robot", "expected"),
    [
        ("sitecomb", ["/all"]),
        ("Baiduspider", ["/one", "/two"]),
        ("360spider", ["/one"]),
        ("Baidu", ["/all"]),
        ("Googlebot", []),
    ],
)
def test_groups(robot, expected):
    targets = ["/stray", "/all", "/one", "/two", "/image"]
    assert [target for target in targets if forbids(GROUPS, target, robot)] == expected


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(charset, newline):
    text = newline.join(["User-agent: *", "# 后台", "Disallow: /private ", "Disallow: /中文/"])
    assert forbids(text, "/private/a", charset=charset) == "line 3: Disallow: /private"
    assert forbids(text, "/%E4%B8%AD%E6%96%87/", charset=charset).startswith("line 4")
    assert forbids(text, "/%d6%d0%ce%c4/", charset=charset).startswith("line 4")


def test_the_line_is_safe_to_print():
    assert forbids(EVERYONE + "Disallow: /\x1b[2J", "/%1B%5B2J") == "line 2: Disallow: /%1B%5B2J"


@pytest.mark.parametrize("text", ["", "<!doctype html>\n<p>User-agent: *</p>\nDisallow: /\n"])
def test_no_group_allows_everything(text):
    assert forbids(text, "/") is None


def test_a_line_cut_by_the_size_limit_is_dropped():
    head = (EVERYONE + "Disallow: /a\n#").ljust(SIZE_LIMIT - len("\nDisallow: /"))
    text = head + "\nDisallow: /b\nDisallow: /c\n"
    assert [target for target in ("/", "/a", "/b", "/c") if forbids(text, target)] == ["/a"]


def test_crawl_delay_belongs_to_its_group():
    robots = Robots(
        b"User-agent: *\nCrawl-delay: 1.5\n\nUser-agent: bad\nDisallow: /\n"
        b"Crawl-delay: nan\nCrawl-delay: -1\nCrawl-delay: 0"
    )
    assert (robots.crawl_delay("sitecomb"), robots.crawl_delay("bad")) == (1.5, None)
    assert robots.forbids(ORIGIN + "/", "sitecomb") is None


def test_sitemaps():
    robots = Robots("SITEMAP: https://site.test/a.xml # all\nSitemap:\nsitemap:/中.xml".encode())
    assert robots.sitemaps == ["https://site.test/a.xml", "/%E4%B8%AD.xml"]
