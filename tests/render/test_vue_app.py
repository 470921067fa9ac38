"""A real Vue app with history routing, crawled in Chromium."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.pages import error, file, prose

APP = Path(__file__).parent / "app"
SCRIPTS = {
    "/app.js": APP / "app.js",
    "/vue.js": APP / "node_modules/vue/dist/vue.global.prod.js",
    "/vue-router.js": APP / "node_modules/vue-router/dist/vue-router.global.prod.js",
}
PAGES = {"/", "/page/2", "/about", *(f"/post/{number}" for number in range(4))}


def data(value):
    return file(json.dumps(value), "application/json")


def serve_app(site, posts, a_page):
    site.fallback = file((APP / "index.html").read_bytes(), "text/html")
    routes = {
        path: file(source.read_bytes(), "text/javascript") for path, source in SCRIPTS.items()
    }
    routes["/about.js"] = file("export default {template: '<p>关于茶馆</p>'}", "text/javascript")
    routes["/app.css"] = file(
        "@font-face{font-family:a;src:url(/a.woff2)}*{font:1em a}", "text/css"
    )
    routes["/api/posts/999"] = routes["/robots.txt"] = error(404)
    found = [{"id": id, "title": prose(-id, 1), "text": prose(id)} for id in range(posts)]
    routes |= {f"/api/posts/{post['id']}": data(post) for post in found}
    for number, first in enumerate(range(0, posts, a_page), 1):
        following = first + a_page < posts and number + 1
        listed = {"posts": found[first : first + a_page], "next": following}
        routes[f"/api/posts?page={number}"] = data(listed)
    site.routes |= routes


@pytest.fixture
def app(site, missing):
    if not all(source.exists() for source in SCRIPTS.values()):
        missing("Vue is not installed: npm install --prefix tests/render/app --no-package-lock")
    serve_app(site, posts=4, a_page=2)
    site.etags = True
    return site


def stored(sitecomb, query):
    with closing(sqlite3.connect(next(sitecomb.state.rglob("state.sqlite")))) as db:
        return db.execute(query).fetchall()


@pytest.mark.usefixtures("chromium")
def test_the_app_is_crawled_whole_and_a_failing_api_changes_nothing(app, sitecomb):
    options = ("--render", "--json", "--profile", "google", "--images")
    summary = sitecomb.crawl(*options).json

    assert sitecomb.listed() == PAGES
    assert summary["left_out"] == {"soft_404": 2, "redirect": 1, "noindex": 1, "canonical": 1}
    assert app.url("/photos/3.jpg").encode() in sitecomb.files()["sitemap.xml"]
    assert [len(app.visits_to(path)) for path in (*SCRIPTS, "/app.css")] == [1, 1, 1, 1]
    assert not [target for target in app.targets if target.endswith((".jpg", ".woff2", ".ico"))]
    assert app.visits_to("/api/posts/0")[0].headers.get_all("Accept") == ["application/json"]
    assert stored(sitecomb, "SELECT DISTINCT rendered FROM listings") == [(2,)]

    before = sitecomb.files()
    app.routes["/api/posts/1"] = error(500)
    app.routes["/api/posts/2"] = error(403)
    del app.routes["/about.js"]
    app.routes["/api/posts/3"] = data({"title": "改过的", "text": prose("new")})
    summary = sitecomb.crawl(*options).json

    assert (summary["removed"], summary["changed"]) == (0, 1)
    assert sitecomb.listed() == PAGES
    assert sitecomb.files().keys() == before.keys()
    assert [path for path, entry in sitecomb.entries().items() if "lastmod" in entry] == ["/post/3"]
    assert ("browser: /api/posts/1 failed (500)",) in stored(sitecomb, "SELECT failure FROM pages")


def test_without_render_the_shell_is_no_success(app, sitecomb):
    outcome = sitecomb.crawl(code=3)

    assert "--render" in outcome.text
    assert sitecomb.files() == {}
