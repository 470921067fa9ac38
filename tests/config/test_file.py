import re

import pytest

from crawler.cli import main
from crawler.config.file import load, settings_for
from crawler.errors import UsageError

TOKEN = "q9PastedToken123"
SITE = '[[sites]]\nsite = "example.test"\n'
TWO_SITES = """
# 两个站点
[defaults]
schedule = "@daily"
rate = 2
exclude = ["/admin/*"]
[[defaults.rules]]
match = "*"
drop_params = "from"

[[sites]]
site = "www.example.test"
output = "网站/地图"
state = "kept"
rate = 5
exclude = "/搜索*"
[[sites.rules]]
match = "/tag/*"
listed = false

[[sites]]
site = "other.test"
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "sitecomb.toml"


def complaint(file, text):
    file.write_text(text, "utf-8")
    with pytest.raises(UsageError) as caught:
        load(file)
    return str(caught.value).replace(str(file), "FILE")


def test_sites_take_the_defaults_and_paths_count_from_the_file(file):
    file.write_text(TWO_SITES, "utf-8")
    first, second = load(file).sites
    assert (first.rate, second.rate) == (5, 2)
    assert first.schedule == second.schedule == "0 0 * * *"
    assert first.exclude == ("/admin/*", "/搜索*")
    assert [rule.match for rule in first.rules] == ["*", "/tag/*"]
    assert first.output == file.parent / "网站/地图"
    assert first.location.folder == file.parent / "kept/example.test"
    assert second.output == file.parent / "output/other.test"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "gbk"])
def test_notepad_saves_the_same_settings(file, encoding):
    file.write_text(TWO_SITES, "utf-8")
    expected = load(file)
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    file.write_text(mark + TWO_SITES, encoding, newline="\r\n")
    assert load(file) == expected


def test_utf8_is_never_taken_for_gbk(file):
    file.write_text(SITE + 'exclude = "/é首页"', "utf-8")
    assert load(file).sites[0].exclude == ("/é首页",)


def test_all_mistakes_come_at_once_and_a_shared_one_only_once(file):
    text = f"""rate = 1
[defaults]
timezone = "Beijing"
{SITE}max-pages = 5
schedule = "25 3 * *"
[[sites.rules]]
match = "/a"
changefrequency = "daily"
[[sites]]
output = "x"
"""
    lines = complaint(file, text).splitlines()
    expected = [
        "FILE: rate: Put it under [defaults]",
        "FILE: [defaults]: timezone: Give a time zone's name",
        "FILE: site 1 (example.test): schedule: Give minute, hour",
        "FILE: site 1 (example.test): max-pages: There is no such key; did you mean max_pages?",
        "FILE: site 1 (example.test): rules[1].changefrequency: There is no such key; did you "
        "mean changefreq?",
        "FILE: site 2: site: It is missing.",
    ]
    assert len(lines) == len(expected)
    for line, start in zip(sorted(lines), sorted(expected), strict=True):
        assert line.startswith(start)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "[[sites]]"),
        ('[sites]\nsite = "example.test"', "[[sites]]"),
        (SITE + "output = “www”", "line 3: It has curly quotes"),
        (SITE + 'output = "www”', "line 3: It has curly quotes"),
        (SITE + 'exclude = ["/a"，"/b"]', "line 3: It has a full-width sign"),
        (SITE + r'output = "D:\www\maps"', "line 3: A value with backslashes"),
        (SITE + r'output = "D:\new\table"', "needs single quotes"),
        (SITE + r"output = 'D:\www'", "Windows path"),
        (SITE + 'site = "other.test"', "twice"),
        (SITE + 'after_publish = "rsync -a . web:"', "give a list"),
        (SITE + 'schedule = "0 0 31 2 *"', "as cron does"),
        (SITE + 'timezone = "../zones"', "Asia/Shanghai"),
        (SITE + 'indexnow_key = "short"', "8 to 128"),
        (SITE + '[[sites]]\nsite = "https://www.example.test/"', "same site as site 1"),
        (f'[defaults]\noutput = "www"\n{SITE}[[sites]]\nsite = "b.test"', "same folder"),
        (f'{SITE}output = "w"\n[[sites]]\nsite = "b.test"\noutput = "x/../w/"', "same folder"),
        pytest.param("a = " + "[" * 5000, "deeply nested", id="nesting"),
        pytest.param("#" * (5 << 20), "too large", id="size"),
    ],
)
def test_a_mistake_gets_its_remedy(file, text, advice):
    assert advice in complaint(file, text)


@pytest.mark.parametrize(
    "line",
    [
        f'token = "{TOKEN}"',
        f'baidu_token = "{TOKEN}"',
        f"token_file = {TOKEN}",
        f'token_file = "{TOKEN}"',
        f'token_file = "http://push.test/urls?site=https://example.test&token={TOKEN}"',
        f'token_file = "http://push.test/urls?token={TOKEN}&site=https://example.test"',
        f'schedule = "{TOKEN}"',
        f'timezone = "{TOKEN}"',
        f'auth = "{TOKEN}"',
        f'[[sites]]\nsite = "http://push.test/urls?site=example.test&token={TOKEN}"',
        f'[[sites]]\nsite = "https://me:{TOKEN}@other.test"',
        f"{TOKEN} = true",
        TOKEN,
    ],
)
def test_a_token_in_the_wrong_place_is_not_repeated(file, line):
    assert TOKEN.lower() not in complaint(file, SITE + line).lower()


def test_a_password_from_the_environment_goes_to_one_site_only(file, monkeypatch):
    monkeypatch.setenv("SITECOMB_AUTH", "me:secret")
    assert "SITECOMB_AUTH would be sent to several sites" in complaint(file, TWO_SITES)
    file.write_text(SITE)
    assert load(file).sites[0].private()["auth"] == "me:secret"


def test_sites_are_chosen_by_any_spelling(file):
    file.write_text(TWO_SITES, "utf-8")
    config = load(file)
    assert config.choose(["https://example.test/", "example.test"]) == [config.sites[0]]
    with pytest.raises(UsageError, match=r"did you mean other\.test"):
        config.choose(["othr.test"])


def test_one_site_is_looked_up_for_other_commands(file, monkeypatch):
    monkeypatch.chdir(file.parent)
    assert settings_for("example.test").state is None
    file.write_text(TWO_SITES, "utf-8")
    assert settings_for("http://example.test").state == str(file.parent / "kept")
    assert settings_for("example.test", state="mine").state == str(file.parent / "mine")
    assert settings_for("unknown.test").rate is None


def test_init_writes_a_private_file_that_loads_and_never_overwrites(file, capsys):
    assert main(["init", "https://例子.test/新闻/", "--config", str(file)]) == 0
    assert file.stat().st_mode & 0o777 == 0o600
    written = file.read_text("utf-8")
    assert load(file).sites[0].site == "https://例子.test/新闻/"

    assert main(["init", "other.test", "--config", str(file)]) == 2
    assert "exists already" in capsys.readouterr().err
    assert file.read_text("utf-8") == written

    file.write_text(re.sub(r"(?m)^# (?=\w+ = |\[\[)", "", written), "utf-8")
    (site,) = load(file).sites
    assert all([site.quick_schedule, site.notify, site.token_file, site.after_publish, site.rules])
