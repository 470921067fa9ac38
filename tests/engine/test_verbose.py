"""`--verbose`: each request and decision, and no secret."""

import logging
import re
from base64 import b64encode

import pytest

from crawler.debug_log import masked
from tests.support.pages import articles, file, page


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GET http://u:p@ss@a.test/ -> 200", "GET http://***@a.test/ -> 200"),
        ("postgresql://u:p@db/x?password=p", "postgresql://***@db/x?password=***"),
        ("/?site=a.test&token=abc&page=2", "/?site=a.test&token=***&page=2"),
        (
            "/?apiKey=a&_wpnonce=b&X-Amz-Signature=c",
            "/?apiKey=***&_wpnonce=***&X-Amz-Signature=***",
        ),
        ("/a;jsessionid=abc?id=1", "/a;jsessionid=***"),
        ("/#access_token=abc", "/#access_token=***"),
        ("/in?next=%2Fa%3Ftoken%3Dabc&b=1", "/in?next=%2Fa%3Ftoken%3D***&b=1"),
        ("/?t=0123456789abcdef0123456789abcdef", "/?t=***"),
        ("/?author=li&keyword=tea&id=12", "/?author=li&keyword=tea&id=12"),
        ("one\nline\x1b[2J", "one\\nline\\x1b[2J"),
    ],
)
def test_masking(text, expected):
    assert masked(text) == expected


def test_a_programs_own_handlers_get_masked_records(crawl, site, caplog):
    site.routes = {
        "/": page("/a?access_token=s3cret", "/x"),
        "/robots.txt": file("User-agent: *\nDisallow: /x"),
    }
    with caplog.at_level(logging.DEBUG, "crawler"):
        crawl()
    assert f"GET {site.url('/')} -> 200" in caplog.text
    assert re.search(r"/x\b.*robots", caplog.text)
    assert "access_token=***" in caplog.text
    assert "s3cret" not in caplog.text


def test_nothing_is_logged_by_default(sitecomb, site):
    site.routes = articles(2)
    assert "GET" not in sitecomb.crawl().text


def test_run_logs_every_request_of_every_worker_and_no_secret(
    sitecomb, site, baidu, any_state, slow_until_two_log
):
    echoes = ["/echo/auth-s3cret", "/echo/cookie-s3cret", "/echo/header-s3cret"]
    site.routes = articles(300)
    site.routes["/post/299"] = page(*echoes, headers={"Set-Cookie": "id=given-s3cret"})
    (sitecomb.folder / "sitecomb.toml").write_text(
        f"[[sites]]\nsite = '{site.origin}'\noutput = 'www'\nstate = '{any_state}'\nworkers = 2\n"
        "auth = 'staff:auth-s3cret'\n"
        "header = ['Cookie: a=1; b=cookie-s3cret', 'X-Key: Bearer header-s3cret']\n"
    )
    slow_until_two_log(stderr := sitecomb.folder / "stderr")
    with stderr.open("w") as stream:
        assert sitecomb.run("run", "--verbose", "--json", code=None, stderr=stream).json["sites"]
    said = stderr.read_text(encoding="utf-8")
    requests = re.findall(r"(\d+) \[crawler\.engine\.downloader\] GET (\S+)", said)
    assert len({process for process, _url in requests}) > 1
    assert {url for _process, url in requests} >= {*map(site.url, [*site.routes, "/echo/***"])}
    assert baidu.visits
    log = "\n".join(line for line in said.splitlines() if " [crawler." in line)
    for secret in ("s3cret", b64encode(b"staff:auth-s3cret").decode(), baidu.token):
        assert secret not in log
    assert not re.search(r"://[^/\s*]*@", log)
