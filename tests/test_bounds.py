"""Safety bounds: each test here fails when its bound is taken out of the code."""

import gzip
import sys
from types import SimpleNamespace

import pytest
from pydantic import SecretStr

from crawler.config.nodes import parse_node
from crawler.config.options import parse_options
from crawler.config.settings import SiteSettings
from crawler.crawl import link_cache
from crawler.errors import SitecombError
from crawler.fetch.messages import DOCUMENT_LIMIT, Request, TransportError
from crawler.lists.document import unpack
from crawler.lists.read import read_list
from crawler.schedule.hook import after_publish
from crawler.store import frontier
from crawler.urls.rules import LONGEST_KEPT, UrlRules
from crawler.workers import pool, processes, scrapyd
from tests.support.fetching import fetch
from tests.support.pages import articles, file, page


def index(*urls):
    parts = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return file(f"<sitemapindex>{parts}</sitemapindex>", "application/xml")


def test_requests_in_flight(site, crawl):
    site.routes = articles(24, delay=0.05)
    crawl(concurrency=3)
    assert site.most_in_flight == 3


def test_rows_leased_at_once(site, crawl, monkeypatch):
    lease, counts = frontier.lease, []

    def counting(db, worker, count, *rest):
        counts.append(count)
        return lease(db, worker, count, *rest)

    monkeypatch.setattr(frontier, "lease", counting)
    monkeypatch.setattr("crawler.crawl.feeder._LARGEST_LEASE", 2)
    site.routes = articles(40)
    crawl(concurrency=2)
    assert max(counts) == 2


def test_size_of_a_document(site):
    bomb = gzip.compress(bytes(DOCUMENT_LIMIT + 1), compresslevel=1)
    site.fallback = file(bomb, headers={"Content-Encoding": "gzip"})
    response = fetch(Request(site.url("/sitemap.xml"), document=True))
    assert response.transport_error is TransportError.TOO_LARGE


def test_size_of_a_sites_gzipped_sitemap(monkeypatch):
    monkeypatch.setattr("crawler.lists.document.MAX_SITEMAP_BYTES", 1 << 20)
    with pytest.raises(SitecombError):
        unpack(gzip.compress(bytes(2 << 20)))


def test_size_of_a_url_list(tmp_path, monkeypatch):
    monkeypatch.setattr("crawler.lists.read.MAX_LIST_BYTES", 1 << 20)
    (tmp_path / "urls.txt").write_text("https://example.test/\n" * 50_000)
    with pytest.raises(SitecombError):
        list(read_list(tmp_path / "urls.txt", None, print))


def test_depth_of_sitemap_indexes(site, crawl):
    site.routes = {"/": page(), "/sitemap.xml": index(site.url("/map/0"))}
    site.routes |= {f"/map/{n}": index(site.url(f"/map/{n + 1}")) for n in range(20)}
    crawl()
    assert 0 < sum("/map/" in target for target in site.targets) <= 3


def test_number_of_sitemaps(site, crawl, monkeypatch):
    monkeypatch.setattr("crawler.crawl.sitemaps._MOST_FILES", 15)
    site.routes = {"/": page(), "/sitemap.xml": index(*(site.url(f"/map/{n}") for n in range(6)))}
    for n in range(6):
        site.routes[f"/map/{n}"] = index(*(site.url(f"/map/{n}/{m}") for m in range(6)))
    crawl()
    assert 0 < sum("/map/" in target for target in site.targets) < 15


def test_length_of_a_stored_url():
    origin = "http://example.test"
    rules = UrlRules(origin, "/", parse_options({"site": origin}))
    longest = f"{origin}/".ljust(LONGEST_KEPT, "z")
    assert (rules.normalise(longest), rules.normalise(longest + "z")) == (longest, None)


def test_size_of_the_link_cache(monkeypatch):
    monkeypatch.setattr(link_cache, "_MOST_RECENT", 10)
    memory = link_cache._Memory()
    for number in range(1, 100):
        memory.put(f"/{number}", number)
    memory.put(long := "/" + "a" * 1000, 100)
    assert len(memory.recent) <= 10
    assert long not in memory.recent


def test_time_of_the_after_publish_command(tmp_path, monkeypatch):
    monkeypatch.setattr("crawler.schedule.hook.TIME_LIMIT", 0.1)
    command = [sys.executable, "-c", "import time; time.sleep(20)"]
    settings = SiteSettings.parse({"site": "example.test", "after_publish": command})
    assert "was stopped" in after_publish(settings, tmp_path)


@pytest.mark.parametrize(("had_joined", "most"), [(False, 3), (True, pool.MOST_DEATHS)])
def test_restarts_of_workers_that_keep_dying(monkeypatch, had_joined, most):
    started = []

    def start(_orders):
        started.append(SimpleNamespace(name="1", poll=lambda: 1, returncode=1, close=lambda: None))
        return started[-1]

    monkeypatch.setattr(pool.workers, "dismiss", lambda *_args, died: had_joined)
    monkeypatch.setattr(pool.warnings, "add", lambda *_args: None)
    job = SimpleNamespace(
        options=parse_options({"site": "example.test", "workers": 2}),
        plan=SimpleNamespace(coordinator=1),
        session=SimpleNamespace(),
        db=None,
    )
    local = pool.LocalPool(job, SimpleNamespace(start=start, close=lambda: None))
    for _beat in range(2 * most):
        local.keep_up()
    assert len(started) == most


def test_workers_on_a_large_machine(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _pid: range(64), raising=False)
    options = parse_options({"site": "example.test", "concurrency": 1024})
    assert processes.most_local_workers(options) == 3


def test_size_of_a_nodes_answer(site):
    node = parse_node(SecretStr(site.origin.replace("//", "//user:password@")))
    site.fallback = file('{"status": "ok", "running": 1}')
    assert scrapyd.load(node) == 1
    site.fallback = file(" " * (2 << 20) + '{"status": "ok", "running": 1}')
    with pytest.raises(scrapyd.NodeError):
        scrapyd.load(node)


@pytest.mark.parametrize(
    ("script", "target"),
    [
        ("for (let n = 0; n < 40; n++) document.write(`<script src=/${n}.js><\\/script>`)", ".js"),
        ("location.reload()", "/app"),
    ],
)
def test_requests_of_a_rendered_page(site, crawl, monkeypatch, script, target):
    pytest.importorskip("scrapy_playwright")
    monkeypatch.setattr("crawler.render.traffic.MOST_REQUESTS", 5)
    site.routes = {"/": page("/app"), "/app": page(body=f"<script>{script}</script>")}
    crawl(render_only=["/app"], timeout=10)
    # A page that fails in the browser is tried three times.
    assert 0 < sum(each.endswith(target) for each in site.targets) <= 15
