import time
from collections import Counter
from contextlib import closing

import pytest

from tests.support.command import Command
from tests.support.pages import error, page, redirect
from tests.support.site import Site

_DATED = '<meta property="article:published_time" content="2020-0{}-11T08:00:00+08:00">'


class Portal:
    """A site whose files would show any dependence on the order of the crawl."""

    options = ("--format", "both", "--max-urls-per-file", 200)

    def __init__(self, site):
        self.site = site
        self.routes = {"/": page("/list/0", "/list/10", "/old", "/gone")}
        for number in range(20):
            posts = [
                f"/{'pP'[post % 2]}ost/{post}" for post in range(25 * number, 25 * number + 25)
            ]
            self.routes[f"/list/{number}"] = page(*posts, f"/list/{(number + 1) % 20}")
            for index, path in enumerate(posts):
                self.routes[path] = page(posts[index - 1], head=_DATED.format(index % 9 + 1))
        self.routes |= {"/old": redirect("/moved"), "/moved": page("/b", "/a"), "/gone": error(404)}
        self.routes |= dict.fromkeys(("/a", "/b"), page(text="The same page twice."))
        self.reset()

    def reset(self):
        self.site.routes = dict(self.routes)
        self.site.visits.clear()

    def throttle(self, until):
        """Answer slowly while `until()` is false, so that the crawl is not over too soon."""

        def slowed(answer):
            def answer_in_time(visit):
                time.sleep(0.01 if until() else 0.4)
                return answer

            return answer_in_time

        self.site.routes = {path: slowed(answer) for path, answer in self.site.routes.items()}

    def repeats(self):
        asked = Counter(target for target in self.site.targets if target in self.routes)
        assert asked.keys() == self.routes.keys()
        # The 404 is confirmed by a second request, beside one for a page that works.
        return asked.total() - len(asked) - 2


@pytest.fixture(scope="session")
def _portal(tmp_path_factory):
    with Site() as site, closing(Command(tmp_path_factory.mktemp("alone"), site)) as alone:
        portal = Portal(site)
        alone.crawl(*portal.options, "--workers", 1)
        portal.files = alone.files()
        assert len(alone.listed()) == 523
        yield portal


@pytest.fixture
def portal(_portal, sitecomb):
    """Its `files` are those that one worker writes."""
    _portal.reset()
    sitecomb.site = _portal.site
    return _portal
