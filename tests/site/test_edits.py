"""lastmod moves when a page's own content does, and for nothing around it."""

import itertools
import random

import pytest

from tests.support.pages import file, page, prose

EDITED = "/a/3"
COUNT = itertools.count(100)


def serve(site, body, pages=12):
    """`body` takes a page's number. No class name tells what a box is for."""

    def answer(n):
        markup = "<title>文章{n}</title><div class=t1><a href=/>首页</a>欢迎光临</div>{body}"
        return lambda _visit: file(markup.format(n=n, body=body(n)), "text/html; charset=utf-8")

    paths = [f"/a/{n}" for n in range(pages)]
    site.routes = {"/": page(*paths)} | {path: answer(n) for n, path in enumerate(paths)}


def story(n, more=""):
    return (
        f"<div class=c1><h1>文章{n}</h1><p>{prose(n, 4)}</p><p>{prose(-n - 1, 4)}</p>{more}</div>"
    )


def dated(crawl):
    return {path for path, day in crawl.lastmods().items() if day}


def teasers(chance):
    picks = chance.sample(range(5), 3)
    items = (f"<li><a href=/a/{k}>看</a><p>{prose((k, 'lead'), 4)}</p></li>" for k in picks)
    return f"<ul class=x9>{''.join(items)}</ul>"


NOISE = {
    "a counter with no label": lambda n, night: f"<b class=z>{next(COUNT)}</b>",
    "a counter that few visitors moved": lambda n, night: f"<b class=z>{n + night * (n % 3)}</b>",
    "a labelled counter on one page": lambda n, night: f"<i>阅读 {7 + night * (n == 1)}</i>",
    "a counter that two visitors moved": lambda n, night: f"<i>已售 {9 + night * (n < 2)} 件</i>",
    "a quote of the day": lambda n, night: f"<div class=q>{prose(('quote', night), 9)}</div>",
    "another quote on each page": lambda n, night: f"<div class=q>{prose((n, night), 3)}</div>",
    "random teasers": lambda n, night: teasers(random.Random(next(COUNT))),
    "a new footer": lambda n, night: "<div class=f>备案号 12345</div>" * night,
    "a banner": lambda n, night: f"<img src=/ad/{night}.jpg>",
    "a token": lambda n, night: f"<b onclick='if(n>0)go({next(COUNT)})'>赞</b>",
    "a button": lambda n, night: f"<button>{prose((night, n == 1), 1)}</button>" * (n == 1),
    "a comment": lambda n, night: f"<p class=comment>{prose(n, 3)}</p>" * (night and n == 1),
    "spacing": lambda n, night: f"<p class=w>one{' ' * night}\n two {n}</p>",
}


@pytest.mark.parametrize("pages", [5, 30])
@pytest.mark.parametrize("noise", NOISE.values(), ids=NOISE)
def test_only_the_edited_page_moves(site, crawl, noise, pages):
    for night in (0, 1):
        more = f"<p>{prose('more', 4)}</p>" * night
        serve(site, lambda n, k=night, m=more: story(n, m * (n == 3)) + noise(n, k), pages)
        crawl(night)
    assert dated(crawl) == {EDITED}


def test_the_sites_name_in_one_title_is_no_edit_but_a_new_headline_is(site, crawl):
    def article(n, title):
        headline = prose(n)[:8]
        markup = f"<title>{title.format(headline)}</title><h1>{headline}</h1><p>{prose(n, 4)}</p>"
        return file(markup, "text/html; charset=utf-8")

    serve(site, story)
    site.routes |= {f"/a/{n}": article(n, "{} - 山水笔记") for n in range(12)}
    crawl()
    site.routes["/a/1"] = article(1, "{} - 我的网站")
    site.routes[EDITED] = article(3, "新的题目 - 山水笔记")
    crawl(1)
    assert dated(crawl) == {EDITED}


def test_a_headline_in_a_link_is_edited_under_a_heading_that_is_a_date(site, crawl):
    def article(n, headline):
        top = f"<title>{headline}</title><h2>2025-03-{n + 10}</h2><h3><a href=#>{headline}</a></h3>"
        return file(f"{top}<p>{prose(n, 4)}</p>", "text/html; charset=utf-8")

    serve(site, story)
    site.routes |= {f"/a/{n}": article(n, prose(n)[:8]) for n in range(12)}
    crawl()
    before = crawl.lastmods()
    site.routes[EDITED] = article(3, "新的题目")
    crawl(1)
    assert {path for path, day in crawl.lastmods().items() if day != before[path]} == {EDITED}


EDITS = {
    "a short paragraph": ("", "<p>更正：是周三。</p>"),
    "a deleted sentence": ("<p>周三闭馆。</p>", ""),
    "a quotation": ("", f"<blockquote>{prose('cited', 4)}</blockquote>"),
    "a deleted section": (f"<section>{prose('cut', 4)}</section>", ""),
    "a picture": ("<img src=/u/old.jpg>", "<img src=/u/new.jpg>"),
    "a price": ("<b class=m>¥99</b>", "<b class=m>¥89</b>"),
    "a figure": ("<p>共有 300 人参加</p>", "<p>共有 400 人参加</p>"),
    "a box called sidebar": (f"<aside>{prose(1, 9)}</aside>", f"<aside>{prose(2, 9)}</aside>"),
}


@pytest.mark.parametrize("versions", EDITS.values(), ids=EDITS)
def test_an_edit_is_seen(site, crawl, versions):
    for night, more in enumerate(versions):
        serve(site, lambda n, more=more: story(n, more * (n == 3)))
        crawl(night)
    assert dated(crawl) == {EDITED}


def test_the_same_correction_on_a_few_pages_is_an_edit_of_each(site, crawl):
    for night in (0, 1):
        serve(site, lambda n, k=night: story(n, "<p>更正：是周三。</p>" * (k and n < 3)), 20)
        crawl(night)
    assert dated(crawl) == {"/a/0", "/a/1", "/a/2"}


@pytest.mark.parametrize(
    "change",
    [
        lambda n, night: story(n, f"<b class=m>¥{100 + n - 10 * night}</b>"),
        lambda n, night: f"<div class=c1><p>{prose((n, night))}</p></div>",
    ],
    ids=["prices", "main texts"],
)
def test_what_is_content_counts_on_every_page_at_once(site, crawl, change):
    for night in (0, 1):
        serve(site, lambda n, night=night: change(n, night))
        crawl(night)
    assert dated(crawl) == site.routes.keys() - {"/"}


def test_a_paragraph_that_ends_every_article_is_no_part_of_it(site, crawl):
    for night in (0, 1):
        notice, more = f"<p>{prose(('notice', night), 4)}</p>", f"<p>{prose('more', 4)}</p>" * night
        serve(site, lambda n, notice=notice, more=more: story(n, more * (n == 3) + notice))
        crawl(night)
    assert dated(crawl) == {EDITED}


def test_a_new_theme_moves_no_date_and_hides_no_later_edit(site, crawl):
    def themed(n, more=""):
        text = f"<p>{prose(n, 4)}</p><div><p>{prose(-n - 1, 4)}</p></div>{more}"
        return f"<main><header><h2>文章{n}</h2>第{n}篇</header><section>{text}</section></main>"

    serve(site, story)
    crawl()
    serve(site, themed)
    crawl(1)
    assert not dated(crawl)
    serve(site, lambda n: themed(n, f"<p>{prose('more', 4)}</p>" * (n == 3)))
    crawl(1)
    assert dated(crawl) == {EDITED}


@pytest.mark.parametrize("rule", [{"ignore": ".w"}, {"content": ".c1"}])
def test_selectors_leave_out_what_no_rule_could_know(site, crawl, rule):
    serve(site, story)
    crawl()
    for night in (1, 2):
        weather = f"<div class=w>{prose(night)}</div>"
        serve(site, lambda n, w=weather, k=night: story(n, "改" * k * (n == 3)) + w * (n == 5))
        crawl(1, rules=[{"match": "/a/*"} | rule])
        assert dated(crawl) == ({EDITED} if night == 2 else set())
