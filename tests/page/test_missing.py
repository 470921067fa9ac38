"""A not-found page has one signature whatever was asked, and real pages have others."""

from html import escape
from urllib.parse import quote, unquote

import pytest

from crawler.page.missing import soft_404_signature

ASKED = [
    "/k3x9q7w2m5z8",
    "/a",
    "/page",
    "/typo/",
    "/news/2024/5.html?x=1&y=2",
    "/%E4%B8%AD%E6%96%87",
]
LIST = '<h2>Latest</h2><ul><li><a href="/post/{}">Post</a></ul>'


def signature(html, target):
    return soft_404_signature(html.encode(), f"http://site.test{target}", {})


@pytest.mark.parametrize(
    "template",
    [
        "<p>页面不存在</p>",
        "<title>{raw} - 404</title><p>The page {raw} was not found on this server.</p>",
        "<p>找不到 http://site.test{decoded}，请返回首页</p>",
        "<p>Nothing at <code>{quoted}</code></p><a href='/login?next={quoted}'>Log in</a>",
        "<p>Sorry, a page could not be found. <span>{n} views</span> 12:00:0{n} ref 7f3a9c0{n}</p>",
        "<p>Page not found</p><ul><li><a href='/post/{n}'>Story {n}</a></ul>",
        "<p>Oops!</p><h3>You may like</h3><a href='/post/{n}'><img src='/{n}.jpg'>Story {n}</a>",
        "<p>Oops!</p><div class=sidebar><a href='/post/{n}'>Story</a></div>",
    ],
)
def test_not_found_page_is_the_same_at_every_address(template):
    def answer(n, target):
        echoes = {"raw": escape(target), "decoded": escape(unquote(target)), "n": n}
        return template.format(quoted=quote(target, safe=""), **echoes)

    assert len({signature(answer(n, target), target) for n, target in enumerate(ASKED)}) == 1


def test_a_part_of_the_address_may_be_echoed():
    names = ["k3x9q7w2m5z8", "red-shoes", "77"]
    assert len({signature(f"No such item: “{name}”", f"/item/{name}") for name in names}) == 1


@pytest.mark.parametrize(
    ("missing", "real"),
    [
        ("<p>Page not found</p>", "<p>Page not found errors, and how to fix them</p>"),
        (LIST.format(1), LIST.format(2)),
        ("<p>Room 1</p>", "<p>Room 2</p>"),
        ("<p>Room k3x9q7w2m5z8</p>", "<p>Room 2</p>"),
        ("<p>ISBN 9787020002207</p>", "<p>ISBN 9787020002208</p>"),
        ("<p>Model AB1200XL</p>", "<p>Model AB1300XL</p>"),
        ("<img src=/1.jpg>", "<img src=/2.jpg>"),
    ],
)
def test_real_pages_differ(missing, real):
    assert signature(missing, "/k3x9q7w2m5z8") != signature(real, "/room/2")
