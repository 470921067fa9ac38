"""A bad night changes no file, and leaves no trace in those of the next good one."""

import secrets
import shutil

import pytest

from tests.support.pages import articles, error, file, html, page, prose, redirect
from tests.support.site import Answer
from tests.support.stand_ins import NOINDEX, challenge

# What every page but the start page answers, and the hold that it causes.
BAD_NIGHTS = {
    "forbidden": (error(403), "failures"),
    "gone": (error(404), "removals"),
    "noindex": (page(head=NOINDEX), "removals"),
    "not_html": (file("<?php echo 1;"), "challenge"),
    "blank": (file("", "text/html"), "any"),
    "challenge": (challenge, "any"),
    "challenge_with_link": (page("/notice", text="请完成验证"), "challenge"),
    "challenge_with_token_link": (
        lambda _visit: page(f"/verify?id={secrets.token_hex(4)}", text="请完成验证"),
        "challenge",
    ),
    "to_home": (redirect("/", 302), "removals"),
    "to_notice": (redirect("/notice", 302), "challenge"),
    "to_login": (lambda visit: redirect(f"/notice?from={visit.target}", 302), "any"),
    "parked": (page("/notice", text=prose("for sale", 40)), "challenge"),
    "staging_canonical": (page(head='<link rel="canonical" href="//staging.test/">'), "removals"),
}


def good_site(site):
    """With a section, a copy and a canonical, whose verdicts depend on other pages."""
    posts = [f"/post/{number}" for number in range(24)]
    site.etags = True
    site.routes = {
        "/": page("/news/", "/copy-of-post", "/print"),
        "/news/": page(*posts),
        **dict.fromkeys(posts, page("/")),
        "/copy-of-post": page("/", text=prose("/post/0")),
        "/print": page(head='<link rel="canonical" href="/post/1">'),
    }
    notice = page(text="网站维护中")
    site.fallback = lambda visit: notice if visit.target.startswith("/notice") else error(404)
    return site.routes


def spoil(site, answer):
    site.routes = dict.fromkeys(site.routes, answer) | {"/": site.routes["/"]}


@pytest.mark.parametrize("name", BAD_NIGHTS)
def test_bad_night_leaves_no_trace(site, crawl, name):
    answer, hold = BAD_NIGHTS[name]
    good = good_site(site)
    crawl()
    files = crawl.files()
    for quick_bad, quick_good in ((False, True), (True, True), (False, False)):
        spoil(site, answer)
        crawl(1, quick=quick_bad, hold="any" if quick_bad else hold)
        assert crawl.files() == files
        site.routes = good
        for _ in range(2 if quick_good else 1):
            summary = crawl(0.1, quick=quick_good)
            assert (summary.added, summary.changed, summary.removed) == (0, 0, 0)
            assert crawl.files() == files
        crawl()


@pytest.mark.parametrize("name", ["gone", "challenge_with_link", "to_notice", "to_login"])
def test_third_hold_publishes_only_sound_new_pages(site, crawl, name):
    good_site(site)
    crawl()
    listed = crawl.listed()
    spoil(site, BAD_NIGHTS[name][0])
    site.routes |= {"/": page("/news/", "/new"), "/new": page()}
    for count, expected in enumerate((listed, listed, listed | {"/new"}, listed | {"/new"}), 1):
        assert crawl(1, hold="any").holds_in_a_row == count
        assert crawl.listed() == expected
    assert set(crawl.files()) == {"sitemap.xml"}


def test_quick_run_after_a_bad_night_still_knows_the_lists(site, crawl):
    good = good_site(site)
    crawl()
    spoil(site, error(404))
    crawl(1, hold="removals")
    site.routes = good | {"/news/": page("/new"), "/new": page()}
    assert crawl(quick=True).added == 1
    assert "/new" in crawl.listed()


def test_news_seen_on_a_held_night_is_found_again_behind_a_304(site, crawl):
    good = good_site(site) | {"/": page("/news/", "/new"), "/new": page()}
    crawl()
    site.routes = good
    spoil(site, error(404))
    crawl(1, hold="removals")
    site.routes = good
    crawl(quick=True)
    assert "/new" in crawl.listed()


@pytest.mark.parametrize(
    ("pages", "deleted", "hold"),
    [
        (12, 6, None),
        (12, 7, "removals"),
        (49, 10, None),
        (48, 10, "removals"),
        (99, 20, None),
        (99, 21, "removals"),
    ],
)
def test_threshold_of_removals(site, crawl, pages, deleted, hold):
    site.routes = articles(pages)
    crawl()
    for number in range(deleted):
        del site.routes[f"/post/{number}"]
    if crawl(1, hold=hold).hold:
        assert len(crawl.listed()) == pages + 1
        crawl(accept_changes=True)
    assert crawl.listed() == set(site.routes)
    assert len(crawl.lines("dead-links.txt")) == deleted


def test_deleted_section_does_not_hold_the_part_of_a_site_that_a_run_sees(site, crawl):
    site.routes = articles(400)
    crawl()
    for number in range(30):
        del site.routes[f"/post/{number}"]
    crawl(1, quick=True)
    assert crawl(1, quick=True, exclude="/post/39?*").listed > 380
    assert crawl(quick=True, exclude="/post/35*").removed >= 11


def test_robots_txt_of_the_staging_site(site, crawl):
    good = good_site(site)
    crawl()
    files = crawl.files()
    site.routes = good | {"/robots.txt": file("User-agent: *\nDisallow: /post/")}
    assert crawl(1, hold="removals").hold_reason == "robots"
    site.routes = good
    for quick in (True, False):
        crawl(1, quick=quick)
        assert crawl.files() == files


def test_firewall_in_front_of_everything(site, crawl):
    good = good_site(site) | {"/robots.txt": file("User-agent: *\nDisallow: /post/2")}
    site.routes = good
    crawl()
    files, fallback = crawl.files(), site.fallback
    for answer in (challenge, error(403)):
        site.routes, site.fallback = {}, answer
        crawl(1, hold="any")
        site.routes, site.fallback = good, fallback
        for quick in (True, False):
            crawl(1, quick=quick)
            assert crawl.files() == files


def test_firewall_that_starts_late_in_a_run_moves_no_date(site, crawl):
    def late(_visit):
        return page(text="访问过于频繁", body=f"<script>key = '{secrets.token_hex()}'</script>")

    site.routes = articles(30)
    crawl()
    files = crawl.files()
    for routes in (dict.fromkeys(list(site.routes)[-8:], late), {}):
        site.routes = articles(30) | routes
        crawl(1)
        assert crawl.files() == files


@pytest.mark.parametrize("name", ["gone", "to_notice", "challenge_with_link"])
def test_bad_night_does_not_let_a_trap_grow(site, crawl, name):
    def month(visit):
        if not visit.target.startswith("/calendar?month="):
            return error(404)
        n = int(visit.target.partition("=")[2])
        return page(f"?month={n - 1}", f"?month={n + 1}", text=f"第 {n} 月：暂无活动")

    good = articles(30) | {"/post/0": page("/calendar?month=600")}
    site.routes, site.fallback = good, month
    requests, files = crawl().requests, crawl.files()
    site.routes, site.fallback = {"/": good["/"]}, BAD_NIGHTS[name][0]
    crawl(1, hold="any")
    site.routes, site.fallback = good, month
    crawl(1, quick=True)
    assert crawl(1).requests == requests
    assert crawl.files() == files


def test_challenge_on_the_first_night(site, crawl):
    site.routes = articles(20, text="正在验证您的浏览器")
    assert crawl(hold="challenge").hold_count == 20
    assert not crawl.files()


def test_app_shell_in_place_of_the_start_page(site, crawl):
    site.routes = articles(3)
    crawl()
    files = crawl.files()
    site.routes["/"] = file('<div id="app"></div><script src="/app.js"></script>', "text/html")
    crawl(1, hold="app_shell")
    assert crawl.files() == files


def test_short_real_pages_are_no_challenge(site, crawl):
    site.routes = articles(20)
    for price in (10, 99):
        for number in range(20):
            text = f"商品 {number}，价格 {price + number} 元"
            site.routes[f"/post/{number}"] = Answer(
                html("/", text=text), headers={"Content-Type": "text/html"}
            )
        assert crawl(1).listed == 21


def test_small_site_may_move_or_be_narrowed_by_its_owner(site, crawl):
    site.routes = articles(4)
    crawl()
    for number in range(4):
        site.routes |= {f"/post/{number}": redirect(f"/a/{number}"), f"/a/{number}": page()}
    assert crawl(1).removed == 4
    assert crawl(1, exclude="/a/*").listed == 1


@pytest.mark.parametrize("form", ["xml", "txt"])
@pytest.mark.parametrize("home", [page(), challenge], ids=["no_links", "challenge"])
def test_without_state_the_files_are_compared(site, crawl, form, home):
    site.routes = articles(30)
    crawl(format=form)
    files = crawl.files()
    shutil.rmtree(crawl.state)
    site.routes["/"] = home
    for _night in range(4):
        crawl(1, hold="any", format=form)
        assert crawl.files() == files
    site.routes = articles(30)
    assert crawl(1, format=form).listed == 31


def test_without_state_a_pass_may_take_several_runs(site, crawl):
    site.routes = articles(30)
    crawl()
    shutil.rmtree(crawl.state)
    crawl(max_pages=16, hold="removals")
    assert crawl(max_pages=20).listed == 31
