"""Thirty nights on a changing site, with the published files checked against the truth."""

import json
import random
import secrets
from dataclasses import dataclass
from datetime import date, timedelta

from tests.support.pages import error, page, prose, redirect

FIRST_DAY = date(2026, 3, 1)
PER_LIST = 10
OUTAGE, FIREWALL = 9, 19


@dataclass
class Post:
    text: str
    lastmod: date | None
    states_date: bool

    def answer(self, _visit):
        data = json.dumps({"@type": "Article", "dateModified": str(self.lastmod)})
        if self.states_date:
            return page(
                "/", text=self.text, head=f'<script type="application/ld+json">{data}</script>'
            )
        noise = f"<aside>{prose(secrets.token_hex())}</aside>"
        return page("/", text=f"{self.text}</p><p>阅读 {secrets.randbelow(9999)}", body=noise)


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
        states_date = self.dice.random() < 0.5
        text = prose(self.dice.random())
        self.posts[self.new_path()] = Post(text, self.today if states_date else None, states_date)

    def live_a_day(self, published):
        """Only published posts are altered: of the others, a crawler cannot know the past."""
        old = [path for path in self.posts if path in published]
        edited, also_edited, deleted, moved = self.dice.sample(old, 4)
        for post in (self.posts[edited], self.posts[also_edited]):
            post.text, post.lastmod = prose(self.dice.random()), self.today
        if self.dice.random() < 0.6:
            del self.posts[deleted]
            self.deleted.add(deleted)
        if self.dice.random() < 0.4:
            self.moved[moved] = self.new_path()
            post = self.posts[self.moved[moved]] = self.posts.pop(moved)
            post.lastmod = post.lastmod if post.states_date else None
        for _ in range(self.dice.randint(1, 4)):
            self.write()

    def lists(self):
        newest = list(reversed(self.posts))
        # The number of list pages is fixed, and the last takes the rest.
        paths = ["/", *(f"/page/{number}/" for number in range(2, 6))]
        shares = [newest[n * PER_LIST : (n + 1) * PER_LIST if n < 4 else None] for n in range(5)]
        return {path: page(*shares[n], *paths[n + 1 : n + 2]) for n, path in enumerate(paths)}

    def routes(self):
        posts = {path: post.answer for path, post in self.posts.items()}
        return self.lists() | posts | {old: redirect(new) for old, new in self.moved.items()}

    def lastmods(self):
        posts = {path: post.lastmod and str(post.lastmod) for path, post in self.posts.items()}
        return dict.fromkeys(self.lists()) | posts


def test_thirty_nights(site, crawl):
    blog, site.etags = Blog(seed=1), True
    not_found, options = site.fallback, {"format": "both", "max_urls_per_file": 50}
    for night in range(30):
        blog.today = FIRST_DAY + timedelta(night)
        before, files = crawl.listed(), crawl.files()
        if night in (OUTAGE, FIREWALL):
            blog.write()
            challenge = page("/captcha", text="正在验证您的浏览器")
            down = error(503, {"Retry-After": "300"})
            site.routes = {"/robots.txt": not_found, "/": blog.routes()["/"]}
            site.routes |= dict.fromkeys(before - {"/"}, down if night == OUTAGE else challenge)
            site.fallback = not_found if night == OUTAGE else challenge
            crawl(1, hold="any", **options)
            assert crawl.files() == files
            continue
        if night:
            blog.live_a_day(before)
        site.routes, site.fallback = blog.routes(), not_found
        summary, truth = crawl(min(night, 1), **options), blog.lastmods()
        assert crawl.lastmods() == truth, f"night {night}"
        in_txt = [
            url
            for name in crawl.files()
            if name.startswith("sitemap") and name.endswith("txt")
            for url in crawl.lines(name)
        ]
        assert sorted(in_txt) == sorted(truth)
        assert crawl.lines("dead-links.txt") == sorted(blog.deleted)
        assert summary.added == len(truth.keys() - before)
        assert summary.removed == len(before - truth.keys())
