"""Quick runs on sites of several shapes."""

import random

import pytest

from tests.support.pages import articles, file, page

PER_LIST = 20


def portal(counts, first, later, post, *, channels=0, pager=1, related=0, sidebar=0):
    """Sections of lists, newest first. `pager` is how many later pages a list links to."""
    routes, sections = {}, [first.format(s=s) for s in range(len(counts))]
    menu = [f"/channel-{chr(97 + c)}/" for c in range(channels)] or sections
    for c in range(channels):
        routes[menu[c]] = page(*sections[c::channels])
    latest = [post.format(s=0, n=counts[0] - 1 - n) for n in range(sidebar)]
    for s, count in enumerate(counts):
        posts = [post.format(s=s, n=n) for n in reversed(range(count))]
        lists = [sections[s]] + [later.format(s=s, p=p + 2) for p in range((count - 1) // PER_LIST)]
        for p, path in enumerate(lists):
            near = lists[max(0, p - pager) : p + pager + 1]
            routes[path] = page(*menu, *posts[p * PER_LIST : (p + 1) * PER_LIST], *near)
        for path in posts:
            dice = random.Random(path)
            old = ((dice.randrange(len(counts)), dice.randrange(150)) for _ in range(related))
            routes[path] = page(*menu, *latest, *(post.format(s=s, n=n) for s, n in old))
    featured = [post.format(s=0, n=n) for n in range(related)]
    return {"/": page(*menu, *featured)} | routes


SHAPES = {
    "two_levels_down": (
        8,
        "/c/s{s}/",
        "/c/s{s}/index_{p}.html",
        "/a/{s}0{n}.html",
        {"channels": 2},
    ),
    "unknown_pagers": (8, "/s{s}/", "/s{s}/{p}/", "/post/{s}/{n}", {"pager": 4}),
    "numbered_sections": (8, "/list-1{s}.html", "/list-1{s}-{p}.html", "/show-{s}-{n}.html", {}),
    "queries": (8, "/?cat={s}", "/?cat={s}&paged={p}", "/?p=1{s}{n}", {"sidebar": 5}),
    "routes_in_the_query": (8, "/?c{s}x/", "/?c{s}x_{p}/", "/?c{s}x/{n}.html", {"pager": 3}),
    "flat_slugs": (8, "/topic{s}/", "/topic{s}/page/{p}/", "/story-{s}-{n}/", {"related": 3}),
    "blog_home": (1, "/", "/page/{p}/", "/post-{n}/", {"pager": 2, "sidebar": 5}),
    "link_rich": (8, "/s{s}/", "/s{s}/list_{p}.html", "/s{s}/a{n}.html", {"related": 30}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_new_article_is_found_within_a_twentieth(site, crawl, shape):
    sections, first, later, post, how = SHAPES[shape]
    counts = [1200 // sections] * sections
    site.routes = portal(counts, first, later, post, **how)
    crawl(concurrency=16)
    for days in (1, 0.01):
        known = crawl.listed()
        counts = [count + 2 for count in counts[:-1]] + [counts[-1] + 45]
        site.routes = portal(counts, first, later, post, **how)
        crawl(days, quick=True)
        posts = {post.format(s=s, n=n) for s, count in enumerate(counts) for n in range(count)}
        assert crawl.listed() >= known | posts
        assert sum(target in known for target in site.targets) <= len(known) / 20


def test_quick_runs_go_round_the_site_and_frequent_ones_ask_for_little(site, crawl):
    site.routes = articles(600)
    crawl()
    assert crawl(0.01, quick=True).requests <= 15
    site.routes["/post/599"] = page(text="改写")
    asked = set()
    for _ in range(21):
        assert crawl(1, quick=True).requests <= 30
        asked.update(site.targets)
    assert asked >= set(site.routes)
    assert crawl.lastmods()["/post/599"]


def test_list_that_calls_itself_an_article_is_still_read(site, crawl):
    head, routes = '<meta property="og:type" content="article">', articles(300)
    posts = list(routes)[1:]
    site.routes = routes | {"/": page("/news/"), "/news/": page(*posts, head=head)}
    crawl()
    site.routes |= {"/news/": page("/new", *posts, head=head), "/new": page()}
    assert crawl(quick=True).added == 1


def test_first_run_is_never_quick(site, crawl):
    site.routes = articles(80)
    assert not crawl(quick=True).quick
    assert crawl.listed() == set(site.routes)


def test_documents_are_checked_as_often_as_pages(site, crawl):
    site.routes = articles(3) | {
        "/post/0": page("/a.pdf"),
        "/a.pdf": file("%PDF", "application/pdf"),
    }
    crawl()
    assert crawl(1, documents=True).added == 1
    del site.routes["/a.pdf"]
    assert crawl(1, documents=True, quick=True).dead == 1
