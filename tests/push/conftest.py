import time
from contextlib import closing

import pytest

from crawler.config.keys import PushKeys
from crawler.hashing import url_key
from crawler.push import calls
from crawler.push.run import push
from crawler.store import metadata
from crawler.store.location import locate


class Published:
    """A store as crawls of example.test would leave it. Paths are of the main origin."""

    origin = "https://example.test"

    def __init__(self, location, db):
        self.location, self.db = location, db
        self.run = 0
        self.set(origin=self.origin, folder="/", profiles=["baidu"], public_url=self.origin + "/")
        self.set(indexnow_start=[0, 0])  # As after `push --all`.
        self.next_run(exploring=True)

    def set(self, **values):
        for name, value in values.items():
            metadata.put(self.db, name, value)

    def next_run(self, status="done", exploring=False, quick=0, days_ago=0):
        self.run = self.db.value(
            "INSERT INTO runs (quick, status, growth, started_at) VALUES (?, ?, ?, ?) RETURNING id",
            *(quick, status, None if exploring else 0, int(time.time() - days_ago * 86400)),
        )

    def url(self, path):
        return self.origin + path if path.startswith("/") else path

    def add(self, *paths, article=1, lastmod=None, depth=1, profile="baidu"):
        urls = [self.url(path) for path in paths]
        with self.db.transaction():
            for url in urls:
                self.db.execute(
                    "INSERT INTO hosts (origin, run) VALUES (?, 1) ON CONFLICT DO NOTHING",
                    "/".join(url.split("/")[:3]),
                )
                self.db.execute(
                    "INSERT INTO pages (key, url) VALUES (?, ?) ON CONFLICT DO NOTHING",
                    url_key(url),
                    url,
                )
                self.db.execute(
                    "INSERT INTO listings (profile, page_id, run, changed_run, article, lastmod,"
                    " first_depth, depth, changed_at, rendered)"
                    " SELECT ?, id, ?, ?, ?, ?, ?, 1, 0, 0 FROM pages WHERE key = ?",
                    *(profile, self.run, self.run, article, lastmod, depth, url_key(url)),
                )
        return urls

    def add_many(self, count):
        return self.add(*(f"/post/{number}" for number in range(count)))

    def change(self, path):
        self.db.execute(
            "UPDATE listings SET changed_run = ? WHERE page_id IN"
            " (SELECT id FROM pages WHERE url = ?)",
            self.run,
            self.url(path),
        )

    def remove(self, path, reason="not_found"):
        url = self.url(path)
        page_id = self.db.value("DELETE FROM pages WHERE url = ? RETURNING id", url)
        self.db.execute("DELETE FROM listings WHERE page_id = ?", page_id)
        self.db.execute(
            "INSERT INTO removals (profile, key, url, run, removed_at, reason)"
            " VALUES ('baidu', ?, ?, ?, 0, ?)",
            *(url_key(url), url, self.run, reason),
        )

    def fetched_by_baidu(self, path):
        url = self.url(path)
        self.db.execute(
            "INSERT INTO spider_urls (engine, key, url, family, visits, first_visit_at,"
            " last_visit_at, last_status, fetched_at, verified)"
            " VALUES ('baidu', ?, ?, '', 1, 1, 1, 200, 1, 1)",
            *(url_key(url), url),
        )

    def push(self, selection=None, **how):
        """The result of the one engine whose fixture the test uses."""
        [result] = push(self.location, PushKeys.load(), selection, **how)
        return result


@pytest.fixture
def published(sitecomb, monkeypatch):
    monkeypatch.setattr(calls, "PAUSES", (0, 0))
    location = locate(str(sitecomb.state), "example.test")
    with closing(location.open()) as db:
        yield Published(location, db)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(calls, "TIMEOUT", 0.5)
