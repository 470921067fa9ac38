"""Challenge, error and maintenance pages change nothing, however few pages they replace."""

import pytest

from tests.support.pages import articles, error, in_turn, page, prose, redirect
from tests.support.stand_ins import NOINDEX, STAND_INS, challenge, with_gate

POSTS = [f"/post/{number}" for number in range(30)]


@pytest.fixture
def good(site, crawl):
    """A crawled site with a list, a noindex page and a dead link."""
    site.etags, site.fallback = True, with_gate(site.fallback)
    site.routes = {
        "/": page("/news/", "/order", "/old"),
        "/news/": page("/", *POSTS),
        "/order": page("/", head=NOINDEX),
        "/old": page("/"),
    } | {path: page("/", "/news/", title=f"文章 {prose(path, 1)}") for path in POSTS}
    crawl()
    del site.routes["/old"]
    crawl(1)
    assert crawl.lines("dead-links.txt") == ["/old"]
    return dict(site.routes)


@pytest.mark.parametrize("count", [1, 6])
@pytest.mark.parametrize("name", STAND_INS)
def test_stand_in_leaves_no_trace(site, crawl, good, name, count):
    files = crawl.files()
    hit = POSTS[:1] if count == 1 else [*POSTS[:3], "/news/", "/order", "/old"]
    site.routes = good | dict.fromkeys(hit, STAND_INS[name])
    for _night in range(2):
        assert crawl(1).stand_ins == count
        assert crawl.files() == files
    site.routes = good
    assert crawl(1).failed == 0
    assert crawl.files() == files


def test_stand_in_on_a_new_address_is_listed_once_it_is_real(site, crawl, good):
    site.routes |= {"/news/": page("/new", *POSTS), "/new": challenge}
    assert (crawl(1).stand_ins, "/new" in crawl.listed()) == (1, False)
    site.routes["/new"] = page()
    assert crawl(1).added == 1


def test_known_stand_in_needs_no_words(site, crawl, good):
    site.routes[POSTS[0]] = STAND_INS["unknown_language"]
    crawl(1)
    site.routes = good | {"/news/": page("/new", *POSTS), "/new": STAND_INS["unknown_language"]}
    assert crawl(1).added == 0


def test_real_changes_take_effect_on_a_bad_night(site, crawl, good):
    noindex, deleted, short, about_errors, *hit = POSTS[:8]
    site.routes |= dict.fromkeys(hit, challenge) | {
        noindex: page("/", "/news/", head=NOINDEX),
        deleted: error(404),
        short: page("/", "/news/", title="活动已结束", text="感谢参与。"),
        about_errors: page("/", "/news/", "/new", title="MySQL error 1045", text=prose(1)),
        "/new": page("/", title="数据库错误的排查", text=f"数据库连接失败时，{prose(2)}"),
    }
    summary = crawl(1)
    assert (summary.stand_ins, summary.added, summary.removed) == (4, 1, 2)
    assert {path for path, day in crawl.lastmods().items() if day} == {short, about_errors}
    assert crawl.lines("dead-links.txt") == ["/old", deleted]


def test_lasting_stand_in_expires_like_any_failure(site, crawl, good):
    site.routes[POSTS[0]] = challenge
    assert [crawl(days).removed for days in (1, 6, 1.1)] == [0, 0, 1]


def test_page_that_nothing_links_to_any_more_is_a_soft_404(site, crawl, good):
    notice = page("/", title="提示信息", text="参数错误")
    site.routes |= {"/news/": page("/", *POSTS[1:]), POSTS[0]: notice}
    for _night in range(2):
        summary = crawl(1)
        assert (summary.examples["soft_404"], summary.failed) == (site.url(POSTS[0]), 0)
    assert POSTS[0] not in crawl.listed()


def test_link_that_moved_to_an_unreadable_list_still_counts(site, crawl):
    site.routes = articles(20) | {"/": page(*POSTS[:10], "/2/"), "/2/": page(*POSTS[10:20])}
    crawl()
    site.routes |= {"/": page(*POSTS[1:10], "/2/"), "/2/": challenge, POSTS[0]: challenge}
    assert crawl(1).removed == 0


def test_passing_stand_ins_are_retried_in_the_same_run(site, crawl):
    site.routes = articles(60)
    site.routes |= {path: in_turn(challenge, page("/")) for path in POSTS[:25]}
    assert (crawl().listed, len(site.visits_to("/post/59"))) == (61, 1)


def test_start_page_that_redirects_to_a_captcha(site, crawl, good):
    files = crawl.files()
    site.routes["/"] = STAND_INS["captcha_redirect"]
    crawl(1, hold="challenge")
    site.routes = good
    crawl(1)
    assert crawl.files() == files


def test_pages_that_move_to_one_real_page_are_no_stand_ins(site, crawl, good):
    site.routes |= dict.fromkeys(POSTS[:3], redirect("/all", 302)) | {"/all": page("/", "/news/")}
    summary = crawl(1)
    assert (summary.added, summary.removed) == (1, 3)


def test_allow_overrides(site, crawl):
    site.routes = {"/": page("/status"), "/status": page("/", text="系统维护中")}
    assert crawl().listed == 1
    assert crawl(allow="/status").listed == 2


def test_site_that_gives_only_stand_ins_is_given_up(site, crawl, monkeypatch):
    site.routes = articles(300)
    crawl()
    monkeypatch.setattr("crawler.crawl.coordinator._WALL_AFTER", 1)
    site.routes = dict.fromkeys(site.routes, challenge)
    assert crawl(1, hold="challenge", rate=20).stopped == "gave_up"


@pytest.mark.parametrize("name", ["blank", "json"])
def test_wordless_error_on_a_new_address_is_not_listed_and_not_final(site, crawl, name):
    site.routes = articles(5) | {"/post/0": STAND_INS[name]}
    assert crawl().listed == 5
    site.routes = articles(5)
    assert crawl(1).added == 1


def test_one_text_under_each_pages_own_title(site, crawl, good):
    files = crawl.files()
    for path in POSTS[:2]:
        site.routes[path] = page("/", "/news/", title=f"文章 {prose(path, 1)}", text="Kaputt")
    assert crawl(1).stand_ins == 2
    assert crawl.files() == files


def test_move_to_a_listed_page_counts_while_that_page_shows_a_stand_in(site, crawl, good):
    site.routes |= {POSTS[0]: redirect(POSTS[1]), POSTS[1]: challenge}
    crawl(1)
    assert crawl.listed() & set(POSTS[:2]) == {POSTS[1]}
