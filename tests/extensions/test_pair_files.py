"""url-changes.txt and mobile-pairs.txt."""

from crawler.wording import summary_lines
from tests.support.pages import articles, error, page, redirect

OLD, NEW = "http://shop.test", "http://www.shop.test"


def pairs(crawl, name="url-changes.txt"):
    text = crawl.files().get(name, b"").decode().replace(crawl.site.origin, "")
    return dict(line.split(" ") for line in text.splitlines())


def test_only_a_301_from_one_listed_page_to_another_is_a_change(crawl, site):
    site.routes = articles(40)
    site.routes["/"] = page(*list(site.routes)[1:], "/never-listed")
    site.routes["/never-listed"] = error(404)
    crawl()
    site.routes |= {f"/new/{n}": page() for n in range(5)} | {
        "/post/0": redirect("/new/0"),
        "/post/1": redirect("/new/1", 302),
        "/post/2": redirect("/new/2"),
        "/post/3": redirect("/new/2"),
        "/post/4": redirect("/gone"),
        "/post/5": redirect("/new/3"),
        "/never-listed": redirect("/new/4"),
    }
    summary = crawl(1)
    assert pairs(crawl) == {"/post/0": "/new/0", "/post/5": "/new/3"}
    assert "网站改版" in "\n".join(summary_lines(summary))
    site.routes["/post/6"] = redirect("/new/3")
    crawl(88)
    assert pairs(crawl) == {"/post/0": "/new/0"}
    crawl(3)
    assert "/post/0" not in pairs(crawl)


def test_a_move_to_www_lists_the_old_addresses_that_really_redirect(crawl, site):
    routes = articles(6)
    site.routes = {OLD + path: answer for path, answer in routes.items()}
    crawl(site=OLD)
    site.routes = {NEW + path: answer for path, answer in routes.items()}
    site.routes |= {OLD + path: redirect(NEW + path) for path in routes}
    site.routes |= {
        OLD + "/post/0": redirect(NEW + "/post/0", 302),
        OLD + "/post/1": error(404),
        OLD + "/post/2": redirect(NEW + "/renamed"),
        NEW + "/post/2": redirect(NEW + "/renamed"),
        NEW + "/renamed": page(),
    }
    crawl(1, site=OLD)
    expected = {OLD + path: NEW + path for path in ("/", "/post/3", "/post/4", "/post/5")}
    expected[OLD + "/post/2"] = NEW + "/renamed"
    assert pairs(crawl) == expected

    crawl(site=OLD, quick=True)
    assert pairs(crawl) == expected
    assert OLD + "/post/3" not in site.targets

    site.routes[OLD + "/post/3"] = redirect(NEW + "/post/4")
    crawl(1, site=OLD)
    assert pairs(crawl).keys() == expected.keys() - {OLD + "/post/3", OLD + "/post/4"}

    crawl(90, site=OLD)
    assert OLD + "/post/5" not in [*pairs(crawl), *site.targets]


def test_mobile_twins_are_paired_one_to_one(crawl, site):
    def declaring(path, *links):
        content = f"format=html5; url=http://m.shop.test{path}"
        return page(*links, head=f'<meta name="mobile-agent" content="{content}">')

    link = '<link rel="alternate" media="only screen and (max-width: 640px)" href="{}">'
    site.routes = {
        "/a": declaring("/a"),
        "/b": page(head=link.format("http://m.shop.test/b")),
        "/itself": page(head=link.format("/itself")),
        "/like-home": declaring("/"),
        "/c": declaring("/shared"),
        "/d": declaring("/shared"),
    }
    site.routes["/"] = declaring("/", *site.routes)
    summary = crawl(mobile=True)
    expected = {path: "http://m.shop.test" + path for path in ("/", "/a", "/b")}
    assert pairs(crawl, "mobile-pairs.txt") == expected
    assert "移动适配" in "\n".join(summary_lines(summary))
    crawl(1)
    assert "mobile-pairs.txt" not in crawl.files()
