import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.pages import articles, page
from tests.support.postgres import missing
from tests.support.site import closed_port

SPIDER = b"Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.baidu.com/search/spider.html)"
PAGES = ["/a.html", "/%E4%B8%AD.html", "/b.html"]
_APACHE = r"""
LoadModule mpm_event_module {modules}/mod_mpm_event.so
LoadModule authz_core_module {modules}/mod_authz_core.so
ServerName 127.0.0.1
Listen 127.0.0.1:{port}
PidFile pid
ErrorLog error.log
DocumentRoot "{root}"
CustomLog combined.log "%h %l %u %t \"%r\" %>s %O \"%{{Referer}}i\" \"%{{User-Agent}}i\""
CustomLog vhost.log "%v:%p %h %l %u %t \"%r\" %>s %O \"%{{Referer}}i\" \"%{{User-Agent}}i\""
"""


@pytest.fixture
def root(site, sitecomb):
    """The files of a site that has been crawled. Apache's own user must be able to read them."""
    site.routes = {"/": page(*PAGES)} | {path: page() for path in PAGES}
    sitecomb.crawl()
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        for file in ("a.html", "中.html"):
            (Path(name) / file).write_text("text")
        yield Path(name)


def visit(port):
    for target, agent in [
        (b"/a.html", SPIDER),
        ("/中.html".encode(), SPIDER + b' "quoted" \\'),
        (b'/old.html?q="x"', SPIDER),
        (b"/b.html?from=Baiduspider", b"Firefox"),
    ]:
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.sendall(b"GET %s HTTP/1.0\r\nUser-Agent: %s\r\n\r\n" % (target, agent))
            while client.recv(4096):
                pass


def assert_read(sitecomb, *files):
    data = sitecomb.on_state("logs", sitecomb.site.origin, *files, "--trust-agent", "--json").json
    seen = data["engines"]["baidu"]
    assert [seen[key] for key in ("visits", "errors", "fetched", "never_fetched")] == [3, 1, 2, 2]
    assert (data["lines"], data["bad_lines"]) == (4, 0)


def test_the_log_of_a_real_nginx(sitecomb, root, nginx):
    server = nginx(root=root, directives="access_log real.log combined;")
    visit(server.port)
    server.stop()
    assert_read(sitecomb, server.folder / "real.log")


@pytest.mark.parametrize("log", ["combined.log", "vhost.log"])
def test_the_log_of_a_real_apache(sitecomb, root, tmp_path, log):
    program = shutil.which("apache2", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if program is None:
        missing("Apache")
    with closed_port() as port:
        config = _APACHE.format(modules="/usr/lib/apache2/modules", port=port, root=root)
    (tmp_path / "conf").write_text(config)
    with subprocess.Popen([program, "-X", "-d", tmp_path, "-f", "conf"]) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionRefusedError):
                    visit(port)
                    break
                time.sleep(0.02)
            while server.poll() is None and (tmp_path / log).read_text().count("\n") < 4:
                time.sleep(0.02)
        finally:
            server.kill()
    assert_read(sitecomb, tmp_path / log)


def line(path, status=200, address="192.0.2.7"):
    stamp = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(time.time() - 60))
    return f'{address} - - [{stamp}] "GET {path} HTTP/1.1" {status} 5 "-" "{SPIDER.decode()}"\n'


def test_on_either_database(site, sitecomb, any_state, resolver):
    real, log = "220.181.108.75", sitecomb.folder / "access.log"
    resolver.name(real, "a.crawl.baidu.com")
    sitecomb.state, site.routes = any_state, articles(3)
    sitecomb.crawl()
    paths = {"/post/1": 200, "/post/2": 500, "/old.html": 404, "/find?q=1": 200}
    for resolver.mode, visits in [("failing", 0), ("up", 8)]:
        with log.open("a") as file:
            file.writelines(line(path, status, real) for path, status in paths.items())
        assert sitecomb.on_state("logs", site.origin, log, "--json").json["new_visits"] == visits
    text = sitecomb.on_state("logs", site.origin, log).stdout
    assert "fetched 1 of 4" in text and "Disallow: /find?" in text


def test_mistakes(site, sitecomb):
    assert "not been crawled" in sitecomb.on_state("logs", site.origin, "a.log", code=1).stderr
    site.routes = articles(1)
    sitecomb.crawl()
    assert "access_log" in sitecomb.on_state("logs", site.origin, code=2).stderr
    outcome = sitecomb.on_state("logs", site.origin, "a.log", code=1)
    assert "Cannot read the log a.log" in outcome.stderr and not outcome.stdout


def test_run_reads_before_it_pushes_and_a_lost_log_stops_nothing(site, sitecomb, baidu):
    site.routes, baidu.quota = articles(6), 2
    (sitecomb.folder / "sitecomb.toml").write_text(
        f'[[sites]]\nsite = "{site.origin}"\noutput = "www"\nstate = "kept"\n'
        'access_log = ["lost.log", "*-access.log"]\ntrust_agent = true\n'
    )
    log = sitecomb.folder / "site-access.log"
    log.write_text("".join(line(path) for path in ["/", *(f"/post/{n}" for n in range(4))]))
    assert "lost.log" in sitecomb.run("run").text
    assert sorted(baidu.accepted) == [site.url("/post/4"), site.url("/post/5")]
    log.write_text(line("/old.html", 404))
    sitecomb.run("run")
    assert sitecomb.lines("dead-links.txt") == ["/old.html"]
