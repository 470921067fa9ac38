import re
import subprocess
import sys
from pathlib import Path

import pytest

from crawler import api
from crawler.config.options import parse_options
from tests.support.pages import articles, page

DOCS = Path(__file__).parents[1] / "docs" / "api.md"


def test_the_examples_in_the_docs_print_what_they_say(site, tmp_path, monkeypatch, capsys):
    site.routes = {
        "http://example.test/": page("/about", "/drafts/1", "/thanks"),
        "http://example.test/about": page(),
        "http://example.test/thanks": page(head='<meta name="robots" content="noindex">'),
    }
    monkeypatch.setenv("http_proxy", site.origin)
    monkeypatch.chdir(tmp_path)
    text = DOCS.read_text()
    examples = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", text, re.DOTALL)
    assert len(examples) == text.count("```python") > 0
    names = {}
    for code, printed in examples:
        exec(code, names)
        assert capsys.readouterr().out == printed
    assert [name for name in api.__all__ if name not in text] == []


def test_results_are_read_without_scrapy(site, tmp_path):
    site.routes = articles(2)
    api.crawl(site.origin, output=tmp_path / "www")
    code = (
        "import sys; from crawler import api; site = sys.argv[1];"
        "api.why(site); api.last_summary(site); list(api.listed(site));"
        "api.report(site, 'r.html'); api.report(site, 'r.csv');"
        "print([m for m in sys.modules if m.startswith(('scrapy', 'twisted', 'crawler.spiders'))])"
    )
    command = [sys.executable, "-c", code, site.origin]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "[]\n"


def test_keywords_go_over_parsed_options(site, tmp_path):
    site.routes = articles(2)
    options = parse_options({"site": site.origin, "output": tmp_path / "www"})
    summary = api.crawl(options, exclude=["/post/0"])
    assert list(api.listed(site.origin)) == [site.url("/"), site.url("/post/1")]
    assert api.last_summary(site.origin) == summary
    with pytest.raises(api.UsageError, match="no files for google"):
        list(api.listed(site.origin, profile="google"))
