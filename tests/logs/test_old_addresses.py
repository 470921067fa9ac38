import pytest

from crawler.logs import old_addresses
from tests.support.pages import file

OLD = [
    "/old.html",
    "/news/2019/0412/37.shtml",
    "/?p=123",
    "/plus/view.php?aid=12",
    "/index.php/archives/45/",
    "/archives/45",
    "/how-to-reset-a-router/",
    "/%E6%97%A7%E6%96%87",
    "/%BE%C9%CE%C4.htm",
]
GUESSES_AND_SECRETS = """
    /.env /.git/config /.well-known/x.html /backup.zip /www.tar.gz /db.sql /index.php.bak /1.php
    /wp-login.php /wp-content/plugins/x/readme.html /phpmyadmin/ /admin/index.html /admin123/
    /shell.php /info.php /actuator/health /swagger-ui.html /server-status /login.html /old/ /2020/
    /cgi-bin/luci /api/v1/2 /_ignition/health-check /HNAP1 /manager/html /static/app.js
    /x/..;/y.html
    /index.php?s=/index/think/app/invokefunction /?id=1%20union%20select /?author=1&token=5
    /reset/9f8a7c6d5e4b3a21 /s/123e4567-e89b-12d3-a456-426614174000.html /order/5531.html
    /u/ann@example.test.html /file.html?access_token=abc /p.html?tel=13800138000 /t/13800138000.html
    /shut/1.html /skipped/1.html /?author=1 /readme.html
"""


def reported(logs):
    return {url.removeprefix(logs.origin) for _key, url in logs.table("reported_missing")}


def test_old_pages_pass_and_guesses_and_secrets_do_not(uncrawled):
    logs = uncrawled
    logs.nightly.site.routes[logs.origin + "/robots.txt"] = file("User-agent: *\nDisallow: /shut/")
    logs.crawl(exclude=["/skipped/*"])
    logs.read(*(logs.line(path, 404) for path in OLD + GUESSES_AND_SECRETS.split()))
    assert reported(logs) == set(OLD)


@pytest.mark.parametrize("evidence", ["dns", "fetched"])
def test_a_bare_name_needs_more_than_the_clients_word(logs, resolver, evidence):
    real = "220.181.108.75"
    resolver.name(real, "a.crawl.baidu.com")
    paths = ["/about/", "/.env", "/admin/", "/reset/9f8a7c6d5e4b3a21"]
    if evidence == "fetched":
        logs.append(*(logs.line(path, ago=999) for path in paths))
    logs.read(*(logs.line(path, 410, address=real) for path in paths), trust=evidence != "dns")
    assert reported(logs) == {"/about/"}


def test_the_most_visited_go_first_and_the_rest_wait(logs, monkeypatch):
    monkeypatch.setattr(old_addresses, "_MOST_A_CRAWL", 2)
    logs.read(*(logs.line(f"/{n}.html", 404, ago=ago) for n in range(4) for ago in range(n + 1)))
    logs.read()
    assert reported(logs) == {"/3.html", "/2.html"}


def test_the_next_crawl_confirms_them(logs):
    logs.read(logs.line("/old.html", 404), logs.line("/a/1.html", 404), logs.line("/b.html", 500))
    logs.crawl()
    assert logs.nightly.lines("dead-links.txt") == [logs.origin + "/old.html"]
    logs.read()
    assert logs.reading.missing == 0
