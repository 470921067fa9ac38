import sqlite3
from contextlib import closing

import pytest

from crawler import api
from tests.support.pages import error, file, page, prose, redirect, sitemap
from tests.support.site import Site

TITLES = {
    "/html/": "&lt;img src=x onerror=alert(1)&gt;&lt;/td&gt;&lt;script&gt;alert(2)&lt;/script&gt;",
    "/formula": "=1+1",
    "/minus": "-2+3",
    "/%E6%96%B0%E9%97%BB": '今天的新闻, "引号"',
}


@pytest.fixture(scope="package")
def blog(tmp_path_factory):
    """A site after two runs, with one of everything that a report tells of."""
    folder = tmp_path_factory.mktemp("blog")
    places = {"output": folder / "www", "state": str(folder / "state")}
    posts = [f"/post/{number}" for number in range(12)]
    with Site() as site:
        site.routes = dict.fromkeys(posts, page("/missing")) | {
            "/robots.txt": file(f"Sitemap: {site.url('/map.xml')}"),
            "/map.xml": sitemap(site.url("/lonely")),
            "/": page(*posts, "/edited", "/deleted", "/flaky", "/unlinked"),
            **dict.fromkeys(["/lonely", "/edited", "/deleted", "/flaky", "/unlinked"], page()),
        }
        api.crawl(site.origin, **places)
        odd = ["/one", "/scripted", "/app", "/hidden", "#/cart"]
        site.routes |= {path: page(title=title) for path, title in TITLES.items()} | {
            "/": page(*posts, "/edited", "/deleted", "/flaky", *TITLES, *odd),
            "/edited": page(text=prose("new words")),
            "/deleted": error(404),
            "/flaky": error(403),
            "/one": redirect("/two"),
            "/two": redirect("/post/0", 302),
            "/scripted": page(head='<link rel="canonical" href="javascript:alert(3)">'),
            "/app": page(),
            "/hidden": page(head='<meta name="robots" content="noindex">'),
        }
        api.crawl(site.origin, **places)
    with closing(sqlite3.connect(next(folder.glob("state/*/state.sqlite")))) as db, db:
        for table in ("answers", "listings"):
            app = "SELECT id FROM pages WHERE url LIKE '%/app'"
            db.execute(f"UPDATE {table} SET rendered = 2 WHERE page_id IN ({app})")
    site.state = places["state"]
    return site
