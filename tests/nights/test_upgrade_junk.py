"""The first run after an upgrade may drop much junk, but no more real pages than any other."""

import pytest

from crawler.store import metadata, runs
from tests.support.pages import articles, error, page, prose

SIGN_IN = page("/", title="登录", text="登录", body='<form><input type="password"></form>')
JUNK = [f"/door/{number}" for number in range(40)]


@pytest.fixture
def upgraded(site, crawl):
    """Junk is listed, and the store is as the migration leaves it."""
    posts = articles(30)
    site.routes = posts | {"/": page(*posts, *JUNK)}
    for path in JUNK:
        form = f'<form><input type="password"><input type=hidden value="{path}"></form>'
        site.routes[path] = page("/", title="登录", text="登录", body=form)
    assert crawl(allow="/door/*", accept_changes=True).listed == 71
    with crawl.store() as db:
        db.execute("UPDATE answers SET options_hash = -1, blocks = NULL, body_hash = NULL")
        db.execute("UPDATE answers SET sketch = 1 WHERE title = '登录'")
        metadata.put(db, "last_format_1_run", runs.latest(db).id)


def test_junk_leaves_without_a_hold_and_is_never_a_dead_link(site, crawl, upgraded):
    assert crawl(1).removed == 40
    site.routes |= dict.fromkeys(JUNK, error(404))
    assert (crawl(1).dead, crawl.listed()) == (0, set(articles(30)))


@pytest.mark.parametrize("bad", [error(404), page("/", text=prose("parked")), SIGN_IN])
def test_real_pages_are_guarded_as_if_the_junk_were_gone(site, crawl, upgraded, bad):
    site.routes |= {f"/post/{number}": bad for number in range(12)}
    crawl(1, hold="removals")
