"""Thirty nights on a changing site, good and bad, with files and pushes checked against the truth.

SITECOMB_TEST_SEEDS=20 runs more months.
"""

import json
import os
import random
import secrets
from dataclasses import dataclass
from datetime import date, timedelta

import pytest

from crawler.config.keys import PushKeys
from crawler.push.run import push
from crawler.store.location import locate, stored_keys
from tests.support.pages import error, in_turn, page, prose, redirect
from tests.support.stand_ins import NOINDEX, STAND_INS, with_gate

FIRST_DAY = date(2026, 3, 1)
PER_LIST = 10
SHARES = (0.01, 0.05, 0.18, 0.4, 0.6)
MISHAPS = (*STAND_INS, "false_404", "status_405", "outage")


@dataclass
class Post:
    title: str
    text: str
    stated: date | None
    is_edited: bool = False
    """Since its lastmod last moved."""

    def answer(self, _visit):
        if self.stated:
            data = json.dumps({"@type": "Article", "dateModified": str(self.stated)})
            head = f'<script type="application/ld+json">{data}</script>'
            return page("/", title=self.title, text=self.text, head=head)
        noise = f"<aside>{prose(secrets.token_hex(), 2)}</aside>"
        text = f"{self.text}</p><p>阅读 {secrets.randbelow(9999)}"
        return page("/", title=self.title, text=text, body=noise)


class Blog:
    def __init__(self, seed):
        self.dice, self.today = random.Random(seed), FIRST_DAY
        self.posts, self.moved, self.deleted, self.count = {}, {}, set(), 0
        for _ in range(60):
            self.write()

    def new_path(self):
        self.count += 1
        return f"/post/{self.count}.html"

    def write(self):
        title, text = prose(self.dice.random(), 1), prose(self.dice.random())
        stated = self.today if self.dice.random() < 0.5 else None
        self.posts[self.new_path()] = Post(title, text, stated)

    def live_a_day(self, published):
        """Only published posts are altered: of the others, a crawler cannot know the past."""
        old = [path for path in self.posts if path in published]
        edited, also_edited, deleted, moved = self.dice.sample(old, 4)
        for post in (self.posts[edited], self.posts[also_edited]):
            post.text, post.is_edited = prose(self.dice.random()), True
            post.stated = post.stated and self.today
        if self.dice.random() < 0.6:
            del self.posts[deleted]
            self.deleted.add(deleted)
        if self.dice.random() < 0.4:
            self.moved[moved] = self.new_path()
            self.posts[self.moved[moved]] = self.posts.pop(moved)
        for _ in range(self.dice.randint(1, 4)):
            self.write()

    def lists(self):
        newest = list(reversed(self.posts))
        # The number of list pages is fixed, and the last takes the rest.
        paths = ["/", *(f"/page/{number}/" for number in range(2, 6))]
        shares = [newest[n * PER_LIST : (n + 1) * PER_LIST if n < 4 else None] for n in range(5)]
        return {
            path: page("/order", *shares[n], *paths[n + 1 : n + 2]) for n, path in enumerate(paths)
        }

    def routes(self):
        posts = {path: post.answer for path, post in self.posts.items()}
        redirects = {old: redirect(new) for old, new in self.moved.items()}
        return self.lists() | posts | redirects | {"/order": page("/", head=NOINDEX)}

    def spoiled(self, mishap, share):
        routes = self.routes()
        paths = sorted({*routes, *self.deleted})
        for path in self.dice.sample(paths, max(1, round(share * len(paths)))):
            routes[path] = (
                STAND_INS.get(mishap)
                or {
                    "false_404": in_turn(error(404), routes.get(path, error(404))),
                    "status_405": error(405),
                    "outage": error(503, {"Retry-After": "3600"}),
                }[mishap]
            )
        return routes

    def check_dates(self, before, now, is_complete):
        for path, lastmod in now.items():
            if (post := self.posts.get(path)) is None:
                assert lastmod == before.get(path), path
            elif path not in before:
                assert lastmod == (post.stated and str(post.stated)), path
                post.is_edited = False
            elif lastmod != before[path] or (post.is_edited and is_complete):
                assert post.is_edited, path
                assert lastmod == str(post.stated or self.today), path
                post.is_edited = False


@pytest.mark.parametrize("seed", range(int(os.environ.get("SITECOMB_TEST_SEEDS", "2"))))
def test_thirty_nights(site, crawl, baidu, seed):
    blog, site.etags, site.fallback = Blog(seed), seed % 2, with_gate(site.fallback)
    options = {"format": "both", "max_urls_per_file": 50}
    for night in range(30):
        blog.today = FIRST_DAY + timedelta(night)
        before, files, dead_before = crawl.lastmods(), crawl.files(), crawl.lines("dead-links.txt")
        is_quick = blog.dice.random() < 0.4 and night % 4 != 0
        mishap = blog.dice.choice(MISHAPS) if night % 4 and blog.dice.random() < 0.6 else None
        if night:
            blog.live_a_day(before)
        site.routes = blog.spoiled(mishap, blog.dice.choice(SHARES)) if mishap else blog.routes()
        print(f"Night {night}: quick {is_quick}, {mishap}")
        if mishap in ("outage", "redirect_to_another_host"):
            site.routes["/"] = blog.routes()["/"]  # Or the run would fail before it began.
        summary = crawl(min(night, 1), hold=mishap and "perhaps", quick=is_quick, **options)

        listed, dead = crawl.lastmods(), crawl.lines("dead-links.txt")
        live, is_complete = {*blog.lists(), *blog.posts}, not (mishap or is_quick)
        if summary.hold and summary.holds_in_a_row < 3:
            assert crawl.files() == files
        assert live & before.keys() <= listed.keys() <= live | before.keys()
        assert set(dead_before) <= set(dead) <= blog.deleted
        if is_complete:
            assert not listed.keys() ^ live, listed.keys() ^ live
            assert dead == sorted(blog.deleted)
        blog.check_dates(before, listed, is_complete)
        texts = (name for name in crawl.files() if name.startswith("sitemap") and "txt" in name)
        assert sorted(url for name in texts for url in crawl.lines(name)) == sorted(listed)
        assert summary.added == len(listed.keys() - before.keys())
        assert summary.removed == len(before.keys() - listed.keys())

        baidu.quota, already = 10, len(baidu.accepted)
        push(locate(str(crawl.state), *stored_keys(str(crawl.state))), PushKeys.load())
        assert set(baidu.accepted[already:]) <= set(map(site.url, listed))
    assert len(set(baidu.accepted)) == len(baidu.accepted) > 100
