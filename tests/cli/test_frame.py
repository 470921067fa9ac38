import json
import os
import re
import subprocess
import sys

import pytest

from crawler.cli import main, output
from crawler.cli.commands import COMMANDS
from crawler.config.options import CrawlOptions


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("crwal a.test", "did you mean crawl?"),
        ("a.test", "Begin with a command"),
        ("crawl", "SITE is missing"),
        ("crawl a.test --max-page 5", "did you mean --max-pages?"),
        ("crawl a.test --max_pages=5", "did you mean --max-pages?"),
        ("crawl a.test --jsn", "did you mean --json?"),
        ("crawl a.test --zzz=hunter2", "has no option --zzz;"),
        ("crawl a.test --rate", "--rate needs a value"),
        ("crawl a.test --quick=yes", "--quick takes no value"),
        ("crawl a.test --max-time soon", "--max-time: Give a length of time"),
        ("crawl a.test --header Cookie: hunter2", "put quotes around"),
        ("crawl a.test --lang fr", "en or zh"),
        ("build urls.txt --format csv", "--format: Give one of xml, txt, both"),
        ("schedule --jobs 0", "--jobs cannot take this value"),
        ("init a,test", "SITE: Give a domain"),
        ("run", "sitecomb init"),
    ],
)
def test_a_wrong_line_gets_one_line_and_exit_2(line, advice, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert advice in err
    assert "hunter2" not in err

    assert main(["--json", *line.split()]) == 2
    assert json.loads(capsys.readouterr().out) == {"error": err.strip(), "exit_code": 2}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(name, capsys):
    assert main(["--lang=en", name, "--help"]) == 0
    assert capsys.readouterr().out.startswith(f"Usage: sitecomb {name}")


def test_crawl_has_an_option_for_each_field(capsys):
    main(["crawl", "--help"])
    offered = set(re.findall(r"(?m)^  --([\w-]+)", capsys.readouterr().out))
    fields = {name.replace("_", "-") for name in CrawlOptions.model_fields}
    assert offered == fields - {"site", "rules", "nodes"} | {"json", "lang", "verbose", "help"}


def test_version(capsys):
    assert main(["--version"]) == 0
    assert re.fullmatch(r"sitecomb \d+\.\d+\S*\n", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", {"typer", "pydantic", "rich", "scrapy"}),
        ("crawl --help", {"rich", "scrapy", "tldextract"}),
        ("status", {"rich", "scrapy", "tldextract", "apprise"}),
        ("schedule --help", {"rich", "scrapy", "apprise"}),
    ],
)
def test_a_command_imports_only_what_it_needs(line, unwanted, tmp_path):
    (tmp_path / "sitecomb.toml").write_text('[[sites]]\nsite = "example.test"')
    code = "import sys, crawler.cli; assert not crawler.cli.main(); print(*sys.modules)"
    said = subprocess.check_output([sys.executable, "-c", code, *line.split()], cwd=tmp_path)
    assert not unwanted & set(said.decode().splitlines()[-1].split())


def test_a_reader_that_has_left_changes_nothing(sitecomb):
    reader, writer = os.pipe()
    os.close(reader)
    outcome = sitecomb.run("crawl", "--help", stdout=writer)
    os.close(writer)
    assert outcome.stderr == ""


def test_text_from_a_site_stays_one_plain_line(capsys):
    output.set_up(as_json=False)
    output.show(["[bold]标题\x1b[2J\x9b\r\n\u202e" + "x" * 500])
    assert capsys.readouterr().out == r"[bold]标题\x1b[2J\x9b\r\n\u202e" + "x" * 500 + "\n"
