"""What a run in Chinese leaves in the state reads in English, and the other way round."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.pages import error, file
from tests.support.site import Answer

CHINESE = re.compile(r"[\u4e00-\u9fff]|\\u[4-9][0-9a-f]{3}")


def english_page(word, *links):
    anchors = "".join(f'<a href="{link}">more</a>' for link in links)
    return file(f"<title>{word}</title><p>{f'All about {word}. ' * 30}</p>{anchors}", "text/html")


def stored_text(folder):
    with closing(sqlite3.connect(next(folder.glob("*/state.sqlite")))) as connection:
        dump = "\n".join(connection.iterdump())
    return dump + next(folder.glob("*/schedule.json")).read_text(encoding="utf-8")


@pytest.fixture
def night(sitecomb, site, dead_origin):
    """Runs the site, on which a seed, the sitemap, a page and after_publish all go wrong."""
    site.routes = {
        "/": english_page("home", "/tea", "/packed"),
        "/tea": english_page("tea"),
        "/packed": file("no gzip", "text/html", {"Content-Encoding": "gzip"}),
        "/robots.txt": file(f"Sitemap: {site.url('/own.xml')}"),
        "/own.xml": Answer(b"\x1f\x8b cut short"),
    }
    (sitecomb.folder / "seeds.txt").write_text("/tea\nnonsense\n")
    keys = {
        "site": site.origin,
        "output": "www",
        "state": "kept",
        "seeds": "seeds.txt",
        "after_publish": ["no-such-program"],
        "notify": dead_origin.replace("http", "json"),
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    (sitecomb.folder / "sitecomb.toml").write_text("\n".join(["[[sites]]", *lines]))
    sitecomb.state = sitecomb.folder / "kept"
    return lambda language: sitecomb.run("run", "--lang", language, code=1)


def test_the_state_has_no_language(night, sitecomb, site):
    assert CHINESE.search(night("zh").text)
    assert not CHINESE.findall(stored_text(sitecomb.state))

    reports = ("report.html", "report.csv")

    def shown(language):
        for name in reports:
            sitecomb.on_state("report", site.origin, "--output", name, "--lang", language)
        return "\n".join(
            [
                sitecomb.on_state("why", site.url("/packed"), "--lang", language).text,
                sitecomb.run("status", "--lang", language, code=1).text,
                *((sitecomb.folder / name).read_text(encoding="utf-8") for name in reports),
            ]
        )

    english, chinese = shown("en"), shown("zh")
    for words in ("Line 2", "gzip data is damaged", "broken compression", "could not be started"):
        assert words in english
        assert words not in chinese
    assert not re.search(r"\x1e|\\x1e|\\u001e", english + chinese)

    site.routes["/robots.txt"] = error(503)
    night("zh")
    assert not CHINESE.findall(stored_text(sitecomb.state))
    assert "robots.txt cannot be read" in sitecomb.run("status", "--lang", "en", code=1).text
