"""Parameters that change nothing are learned, and those that choose a page are never lost."""

import secrets
from hashlib import md5
from itertools import count, cycle, islice

import pytest

from crawler.store import parameters
from tests.support.pages import error, file, page, prose, redirect, sitemap

POSTS = [f"/post/{n}" for n in range(12)]
MODIFIED = '<meta property="article:modified_time" content="2025-05-05T10:00:00+08:00">'


def token():
    return secrets.token_hex(6) + "7"


def hex_id(seed):
    return md5(str(seed).encode()).hexdigest()


def by_path(site, links, noise=lambda _visit: ""):
    """A site that ignores the query. `links` has a function for each path."""

    def answer(visit):
        path = visit.target.partition("?")[0]
        if path not in links:
            return error(404)
        return page(*links[path](), text=prose(path), title=path, body=noise(visit))

    site.fallback = answer


def linked_with(site, query, **how):
    links = {"/": lambda: [f"{path}?{query()}" for path in POSTS]}
    by_path(site, links | dict.fromkeys(POSTS, list), **how)


def dropped(crawl):
    with crawl.store() as db:
        return {parameter for parameter, drop in parameters.is_dropped(db).items() if drop}


views, teased = count(), cycle(POSTS[:11])
NOISE = {
    "none": lambda _visit: "",
    "counter": lambda _visit: f"<span>{next(views)}</span>",
    "echo": lambda visit: f'<a href="/logout?next={visit.target}">x</a>',
    "teasers": lambda _visit: "".join(
        f'<li><a href="{path}">{prose(path, 1)}</a>' for path in islice(teased, 2)
    ).join(("<ul>", "</ul>")),
}


@pytest.mark.parametrize("noise", NOISE.values(), ids=NOISE)
def test_a_token_goes_on_the_first_night(site, crawl, noise):
    linked_with(site, lambda: f"k={token()}", noise=noise)
    for _night in range(2):
        crawl(days_later=1)
        assert crawl.listed() == {"/", *POSTS}
    assert dropped(crawl) == {("/post/*", "k", "<token>")}
    assert sum("?k=" in target for target in site.targets) == 1


@pytest.mark.parametrize("workers", [1, 2])
def test_a_new_token_in_every_link_of_every_page(site, crawl, any_state, workers):
    paths = [f"/wiki/{hex_id(n)[:8].translate(str.maketrans('0123456789', 'ghijklmnop'))}"
             for n in range(150)]  # fmt: skip

    def onward(n):
        return lambda: [f"{p}?_={token()}" for p in ["/", paths[0], *paths[n + 1 : n + 5]]]

    by_path(site, {path: onward(n) for n, path in enumerate(paths)} | {"/": onward(0)})
    crawl.state = any_state
    for most in (1500, 200):
        crawl(workers=workers)
        assert crawl.listed() == {"/", *paths}
        assert len(site.visits) < most


def test_a_value_that_repeats_goes_alone(site, crawl):
    linked_with(site, lambda: "from=home")
    crawl()
    assert crawl.listed() == {"/", *POSTS}
    assert dropped(crawl) == {("/post/*", "from", "home")}


def test_a_session_that_lasts_a_night_is_learned_in_three(site, crawl):
    for _night in range(4):
        query = f"s={token()}"
        linked_with(site, lambda query=query: query)
        crawl(days_later=1)
        assert crawl.listed() == {"/", *POSTS}
    assert ("/post/*", "s", "<token>") in dropped(crawl)
    assert sum("?s=" in target for target in site.targets) <= 4


def test_the_first_page_teaches_nothing_about_the_others(site, crawl):
    lists = [f"/list/{n}" for n in range(5)]
    site.routes = {"/": page(*lists)}
    for path in lists:
        same = page(f"{path}?page=1", f"{path}?page=2", f"{path}?page=3", text=prose(path))
        site.routes |= dict.fromkeys([path, *(f"{path}?page={n}" for n in (1, 2, 3))], same)
    crawl()
    assert dropped(crawl) == {("/list/*", "page", "1")}
    site.routes["/list/0?page=2"] = page()
    crawl(days_later=1)
    assert "/list/0?page=2" in crawl.listed()


def test_one_counter_example_keeps_a_parameter(site, crawl):
    by_path(site, dict.fromkeys(POSTS, list))
    site.routes = {"/": page(*POSTS, *(f"{p}?tab=all" for p in POSTS)), "/post/7?tab=all": page()}
    crawl()
    assert "/post/7?tab=all" in crawl.listed()
    assert not dropped(crawl)


def test_a_parameter_that_comes_to_matter_comes_back(site, crawl):
    site.etags = True
    linked_with(site, lambda: "from=home")
    crawl()
    site.routes = {f"{path}?from=home": page() for path in POSTS}
    crawl(days_later=1)
    assert crawl.listed() >= set(site.routes)


@pytest.mark.parametrize(
    "bare", [error(404), page(text="请选择"), redirect(f"/show.jsp?sid={hex_id(0)}")]
)
@pytest.mark.parametrize("name", ["sid", "key"])
def test_ids_that_look_like_tokens(site, crawl, name, bare):
    paths = [f"/show.jsp?{name}={hex_id(n)}" for n in range(8)]
    site.etags = True
    site.routes = {"/": page(*paths[:6]), "/show.jsp": bare} | dict.fromkeys(paths, page())
    site.routes["/sitemap.xml"] = sitemap(*map(site.url, paths[6:]))
    for _night in range(2):
        crawl(days_later=1)
        assert crawl.listed() == {"/", *paths}
    assert "/show.jsp" not in site.targets


def test_a_session_id_goes_after_one_look(site, crawl):
    linked_with(site, lambda: f"sid={secrets.token_hex(16)}")
    crawl()
    assert crawl.listed() == {"/", *POSTS}
    assert sum("sid=" in target for target in site.targets) == 1


def test_a_session_that_the_site_forces_is_never_listed(site, crawl):
    linked_with(site, lambda: f"sid={secrets.token_hex(16)}")
    site.routes["/post/0"] = lambda _visit: redirect(f"?sid={secrets.token_hex(16)}", 302)
    crawl()
    assert crawl.listed() == {"/", *POSTS[1:]}


def test_a_twin_takes_over_the_listing_and_its_date(site, crawl):
    paths = [f"{path}?ref=nav" for path in POSTS]
    site.routes = {"/": page(*paths)}
    for path, longer in zip(POSTS, paths, strict=True):
        site.routes[path] = site.routes[longer] = page(text=prose(path), head=MODIFIED)
    crawl(rules=[{"match": "*", "keep_params": ["ref"]}])
    assert crawl.listed() == {"/", *paths}
    for path in POSTS:
        site.routes[path] = site.routes[f"{path}?ref=nav"] = page(text=prose(path))
    site.routes["/"] = page(*paths, *POSTS[:3])
    site.routes["/post/0?ref=nav"] = site.routes["/post/0"] = page("/post/12?ref=nav", text="新")
    site.routes["/post/12?ref=nav"] = site.routes["/post/12"] = page(text=prose(12))
    crawl(days_later=1)
    assert crawl.listed() == {"/", *POSTS, "/post/12"}
    assert {crawl.lastmods()[path] for path in POSTS[1:]} == {"2025-05-05"}
    assert not (crawl.output / "dead-links.txt").exists()


def test_no_twin_is_requested_against_robots_txt(site, crawl):
    linked_with(site, lambda: "from=home")
    site.routes["/robots.txt"] = file("User-agent: *\nDisallow: /post/\nAllow: /post/*?")
    crawl()
    assert crawl.listed() == {"/", *(f"{path}?from=home" for path in POSTS)}
    assert not set(POSTS) & set(site.targets)


def test_probes_count_towards_max_pages(site, crawl):
    linked_with(site, lambda: f"k={token()}")
    crawl(max_pages=16)
    assert sum(target.startswith("/post/") for target in site.targets) <= 15
    assert len(crawl.listed()) == 13


def test_a_twin_that_shows_a_random_article_is_no_copy(site, crawl):
    paths = [f"/show?key={hex_id(n)}" for n in range(8)]
    site.routes = {"/": page(*paths)} | dict.fromkeys(paths, page())
    site.routes["/show"] = lambda _visit: page(text=prose(next(views)))
    crawl()
    assert crawl.listed() == {"/", *paths}
