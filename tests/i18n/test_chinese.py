import re
import tomllib

import pytest
from lxml import html
from rich.cells import cell_len

from crawler.cli import main
from crawler.cli.commands import COMMANDS
from tests.support.pages import articles, file, page, redirect


def assert_chinese(text):
    """Three English words in a row are prose, unless they are a command to type."""
    assert re.search("[一-鿿]", text)
    assert re.findall(r"[A-Za-z]+ [a-z]+ [a-z]+\b", re.sub("`.*?`", "", text)) == []


@pytest.fixture
def chinese(sitecomb, site):
    sitecomb.env |= {"LC_ALL": None, "LANG": "zh_CN.UTF-8"}
    site.routes = articles(2) | {
        "/": page("/post/0", "/post/1", "/gone", "/old", "/closed"),
        "/old": redirect("/older"),
        "/older": redirect("/post/0"),
        "/robots.txt": file("User-agent: *\nDisallow: /closed"),
    }
    return sitecomb


@pytest.mark.parametrize("name", ["help", *COMMANDS])
def test_help_fits_the_terminal_and_splits_no_word(name, capsys, monkeypatch):
    def shown(columns):
        monkeypatch.setenv("COLUMNS", str(columns))
        assert main([name, "--lang", "zh", *["--help"] * (name != "help")]) == 0
        return capsys.readouterr().out

    narrow, wide = shown(80), shown(400)
    assert narrow.startswith("用法：")
    assert_chinese(wide)
    assert max(map(cell_len, narrow.splitlines())) <= 80
    assert re.findall("[!-~]+", narrow) == re.findall("[!-~]+", wide)
    assert not re.search(r"(?m)^ *[，。）]", narrow)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("crawl", "缺少 SITE"),
        ("crawl a.test --outpt x", "是不是 --output"),
        ("crawl a.test --output", "--output 后面需要一个值"),
        ("crawl a.test --rate fast", "请填写数字"),
        ("schedule --jobs many", "--jobs 不接受这个值"),
        ("crwal", "是不是 crawl"),
    ],
)
def test_mistakes_on_the_command_line(line, expected, capsys):
    assert main([*line.split(), "--lang=zh-CN"]) == 2
    error = capsys.readouterr().err
    assert expected in error
    assert_chinese(error)


def test_a_crawl_and_the_answers_about_it(chinese, site):
    summary = chinese.crawl().stdout
    assert "已列入 3 个网址" in summary and "普通收录" in summary
    assert_chinese(summary)

    why = chinese.on_state("why", site.url("/closed"), "--json", code=None)
    assert "第 2 行：Disallow: /closed" in why.stderr
    assert '"reason": "robots"' in why.stdout
    assert_chinese(why.stderr)

    chinese.on_state("report", site.origin, "--output", "report.html")
    report = html.fromstring((chinese.folder / "report.html").read_bytes())
    assert report.get("lang") == "zh-CN"
    assert {"待处理", "网站的构成"} <= set(report.xpath("//h2/text()"))
    assert_chinese(report.find("body/main").text_content())

    chinese.on_state("report", site.origin, "--output", "report.csv")
    sheet = (chinese.folder / "report.csv").read_text("utf-8-sig")
    assert sheet.startswith("网址,状态,") and ",not_found,页面不存在" in sheet


def test_a_site_that_is_down(chinese, dead_origin):
    assert chinese.crawl(site=dead_origin, code=1).stderr.startswith("无法连接")


def test_validate(chinese):
    (chinese.folder / "map.txt").write_text("https://a.test/\nnothing\n")
    text = chinese.run("validate", "map.txt", code=1).stdout
    assert "第 2 行：错误 [not_url]" in text
    assert_chinese(text)


def test_the_option_reaches_the_settings_file_and_the_child_of_run(sitecomb, site):
    site.routes = articles(2)
    sitecomb.run("init", site.origin, "--lang", "zh")
    settings = (sitecomb.folder / "sitecomb.toml").read_text("utf-8")
    assert tomllib.loads(settings)["sites"][0]["site"].startswith(site.origin)
    assert_chinese(settings)

    # Only the child reads the sitemap back, and the site does not serve it.
    text = sitecomb.run("run", "--lang", "zh").text
    assert "返回 404" in text
    assert_chinese(text)

    status = sitecomb.run("status", "--lang", "zh").stdout
    assert "已列入网址：3 个" in status
    assert_chinese(status)


def test_the_option_reaches_workers(sitecomb, site, tmp_path):
    # Python runs this at the start of each process.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "if 'crawler.crawl.worker_main' in sys.orig_argv:\n"
        "    from crawler.i18n import _\n"
        "    print('worker:', _('Baidu'), file=sys.stderr)\n"
    )
    sitecomb.env["PYTHONPATH"] += f":{tmp_path}"
    site.routes = articles(40, delay=0.1)
    outcome = sitecomb.crawl("--workers", 2, "--concurrency", 2, "--lang", "zh")
    assert "worker: 百度" in outcome.stderr
