import json
from pathlib import Path

import pytest

from crawler.config.options import parse_options
from crawler.errors import UsageError

SECRETS = {
    "auth": "me:hunter2",
    "header": "Cookie: pass=hunter2",
    "state": "postgresql://me:hunter2@127.0.0.1/maps",
}


def parse(**values):
    return parse_options({"site": "example.test", **values})


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("max_pages", "5", 5),
        ("rate", "0.5", 0.5),
        ("quick", "true", True),
        ("quick", "0", False),
        ("exclude", "/a,b", ("/a,b",)),
        ("exclude", ["/a", " /b "], ("/a", "/b")),
        ("max_time", "90", 90),
        ("max_time", 90, 90),
        ("max_time", "90s", 90),
        ("max_time", "30m", 1800),
        ("max_time", "1.5H", 5400),
        ("max_time", "1h 30m", 5400),
        ("timeout", "2m", 120),
        ("resolve", "example.test:443:[::1]", ("example.test:443:[::1]",)),
        ("output", "maps", Path("maps").absolute()),
        ("output", "~/maps", Path.home() / "maps"),
    ],
)
def test_values_as_people_type_them(key, typed, value):
    assert getattr(parse(**{key: typed}), key) == value


@pytest.mark.parametrize(
    ("key", "typed", "advice"),
    [
        ("max_pages", "many", "whole number"),
        ("max_pages", True, "number"),
        ("max_pages", "0", "at least 1"),
        ("max_urls_per_file", 50_001, "at most 50000"),
        ("rate", "nan", "number"),
        ("max_time", "soon", "90s, 30m or 2h"),
        ("max_time", "5ms", "90s, 30m or 2h"),
        ("max_time", "0s", "above 0"),
        ("format", "csv", "xml, txt, both"),
        ("header", "hunter2", "Name: value"),
        ("header", "A: hunter2\r\nB: c", "line break"),
        ("auth", "hunter2", "USER:PASSWORD"),
        ("user_agent", "a\nB: c", "line break"),
        ("resolve", "example.test:127.0.0.1", "HOST:PORT:ADDRESS"),
        ("state", "mysql://me:hunter2@127.0.0.1/x", "postgresql://"),
        ("state", "host=127.0.0.1 password=hunter2", "postgresql://"),
        ("state", "postgresql:/me:hunter2@127.0.0.1/x", "postgresql://"),
        ("public_url", "example.test/maps", "full address"),
        ("public_url", "https://me:hunter2@example.test/", "full address"),
        ("public_url", "https://example.test/sitemap.xml", "folder"),
        ("output", "", "empty"),
        ("output", r"D:\www", "Windows path"),
        ("seeds", "https://example.com/sitemap.xml", "web address"),
        ("gzip", True, "google or both"),
        ("exclud", "/a", "did you mean exclude?"),
    ],
)
def test_a_mistake_names_its_key_and_remedy_but_not_the_value(key, typed, advice):
    with pytest.raises(UsageError) as caught:
        parse(**{key: typed})
    assert str(caught.value).startswith(f"{key}: ")
    assert advice in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_all_mistakes_come_at_once():
    with pytest.raises(UsageError) as caught:
        parse(rate="x", rules=[{"match": "/a"}, {"match": "/b", "priorty": 1}], workers=0)
    keys = [line.split(":")[0] for line in str(caught.value).splitlines()]
    assert keys == ["rules[2].priorty", "rate", "workers"]


def test_private_loads_back_whole_and_public_without_secrets():
    options = parse(**SECRETS, max_time="2h", seeds="a.txt", rules=[{"match": "*", "priority": 0}])
    assert parse_options(json.loads(json.dumps(options.private()))) == options
    public = json.dumps(options.public())
    assert "hunter2" not in public + repr(options)
    blank = {"auth": None, "header": (), "state": None}
    assert parse_options(json.loads(public)) == options.model_copy(update=blank)


def test_the_environment_fills_what_is_not_given(monkeypatch):
    monkeypatch.setenv("SITECOMB_AUTH", "from:variable")
    monkeypatch.setenv("SITECOMB_HEADER", "A: 1\r\nB: 2\n")
    monkeypatch.setenv("SITECOMB_STATE", SECRETS["state"])
    private = parse(auth="as:typed").private()
    assert private["auth"] == "as:typed"
    assert private["header"] == ["A: 1", "B: 2"]
    assert private["state"] == SECRETS["state"]


def test_a_wrong_variable_is_named(monkeypatch):
    monkeypatch.setenv("SITECOMB_AUTH", "hunter2")
    with pytest.raises(UsageError, match=r"^SITECOMB_AUTH: "):
        parse()
