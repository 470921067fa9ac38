"""Dates on whole sites, and from night to night. The first night is 2026-03-01."""

import json
import time
from datetime import datetime

import pytest

from crawler.clock import BEIJING
from crawler.store import date_slots
from tests.support.pages import file, page, prose

PATHS = [f"/a/{n}" for n in range(12)]
DAYS = {path: f"2023-05-{n + 1:02}" for n, path in enumerate(PATHS)}


def today():
    return f"{datetime.fromtimestamp(time.time(), BEIJING):%Y-%m-%d}"


def stating(**times):
    return f'<script type="application/ld+json">{json.dumps(times)}</script>'


def article(path, byline="", foot="", head="", edit="", theme="c", headers=None):
    text = "".join(f"<p>{prose((path, n))}</p>" for n in range(4))
    body = f'<h1>文章{path}</h1><div class="{theme}">{byline}</div>{text}<p>{edit}</p>{foot}'
    html = f"<!doctype html><meta charset=utf-8><title>文章{path}</title>{head}<div>{body}</div>"
    return file(html, "text/html", headers)


def serve(site, make):
    site.routes = {"/": page(*PATHS)} | {path: make(path) for path in PATHS}


def dates(crawl):
    return {path: day for path, day in crawl.lastmods().items() if path != "/"}


def roles(crawl):
    with crawl.store() as db:
        return {slot.slot.rpartition(" > ")[2]: slot.role for slot in date_slots.get_all(db)}


def test_the_site_shows_that_a_bare_date_in_the_foot_is_each_pages_own(site, crawl):
    foot = '<div class="f">{} 09:30</div><div class="g">最后更新：2024-01-01</div>'
    serve(site, lambda path: article(path, foot=foot.format(DAYS[path])))
    crawl()
    assert dates(crawl) == DAYS
    assert roles(crawl) == {"div.f": "own", "div.g": "template"}


@pytest.mark.parametrize("byline", ["{}", "更新时间：{}"])
def test_a_template_that_prints_today_dates_nothing(site, crawl, byline):
    for _night in range(2):
        crawl.clock.shift(86_400)
        serve(site, lambda path: article(path, byline.format(today())))
        crawl()
        assert set(dates(crawl).values()) == {None}
    assert roles(crawl) == {"div.c": "today"}


def test_articles_that_were_published_on_one_day_keep_it(site, crawl):
    serve(site, lambda path: article(path, "发布时间：2023-05-01"))
    crawl()
    assert set(dates(crawl).values()) == {"2023-05-01"}


def test_a_rebuild_that_stamps_every_page_modifies_none(site, crawl):
    for stamp in ("2026-01-01", "2026-03-01"):
        stated = {path: stating(datePublished=DAYS[path], dateModified=stamp) for path in PATHS}
        serve(site, lambda path, stated=stated: article(path, head=stated[path]))
        crawl(1)
        assert dates(crawl) == DAYS


def test_a_new_theme_moves_no_date_but_may_give_one(site, crawl):
    serve(site, lambda path: article(path, f"发布：{DAYS[path]}" * (path != "/a/0")))
    crawl()
    assert dates(crawl) == DAYS | {"/a/0": None}
    later = {path: day.replace("2023", "2024") for path, day in DAYS.items()}
    serve(site, lambda path: article(path, f"发布：{DAYS[path]} 更新：{later[path]}", theme="new"))
    crawl(1)
    assert dates(crawl) == DAYS | {"/a/0": later["/a/0"]}


def test_an_edit_takes_no_date_from_a_source_that_did_not_change(site, crawl):
    def night(month, edit=""):
        headers = {"Last-Modified": f"Mon, 01 {month} 2024 02:00:00 GMT"}
        serve(site, lambda path: article(path, DAYS[path]))
        site.routes["/a/0"] = article("/a/0", DAYS["/a/0"], edit=edit, headers=headers)
        crawl(1)
        return dates(crawl)["/a/0"]

    assert night("Jan") == night("Apr") == "2024-01-01"
    assert night("Apr", edit=prose("more")) == today()
    assert dates(crawl) == DAYS | {"/a/0": today()}


def test_a_restated_byline_moves_the_date(site, crawl):
    serve(site, lambda path: article(path, f"更新时间：{DAYS[path]}"))
    crawl()
    site.routes["/a/3"] = article("/a/3", "更新时间：2026-02-02")
    crawl(1)
    assert dates(crawl) == DAYS | {"/a/3": "2026-02-02"}


def test_a_new_rule_corrects_the_dates(site, crawl):
    serve(
        site, lambda path: article(path, "发布：2024-01-01", f"<p id=d>审核时间 {DAYS[path]}</p>")
    )
    crawl()
    assert set(dates(crawl).values()) == {"2024-01-01"}
    crawl(1, rules=[{"match": "*", "date": "#d"}])
    assert dates(crawl) == DAYS


def test_a_clock_that_ran_ahead_leaves_no_future_date(site, crawl):
    serve(site, lambda path: article(path, DAYS[path]))
    crawl()
    site.routes["/a/1"] = article("/a/1", DAYS["/a/1"], edit=prose("more"))
    crawl(3650)
    crawl(-3649)
    noticed = today()
    assert dates(crawl) == DAYS | {"/a/1": None}
    crawl(1)
    assert dates(crawl) == DAYS | {"/a/1": noticed}


def test_a_clock_that_fell_behind_costs_no_date(site, crawl):
    serve(site, lambda path: article(path, DAYS[path]))
    for days in (0, -3650, 3651, 1):
        crawl(days)
    assert dates(crawl) == DAYS
