"""The figures of docs/performance.md: `python -m tests.bench [NAME ...]`, by default all."""

import json
import sys
import tempfile
from pathlib import Path

from tests.bench.measure import SITECOMB, crawl, median, node, timed
from tests.bench.portal import Portal
from tests.render.test_vue_app import serve_app
from tests.support.nginx import Nginx
from tests.support.site import Site

ROUNDS = range(3)
_SPIDER_RS = """
const site = new (require("@spider-rs/spider-rs").Website)(process.argv[1]);
site.withRespectRobotsTxt(true).withDepth(0).withDelay(0).build();
site.crawl().then(() => console.log(site.getLinks().length));
"""
_NPM_SITEMAP = """
const [list, destinationDir] = process.argv.slice(1);
const { simpleSitemapAndIndex, lineSeparatedURLsToSitemapOptions } = require("sitemap");
const sourceData = lineSeparatedURLsToSitemapOptions(require("fs").createReadStream(list));
simpleSitemapAndIndex({ hostname: "https://portal.test", destinationDir, sourceData, gzip: false });
"""
_DOCS = ("/usr/share/doc/postgresql-doc-15/html", "/usr/share/doc/python3.11/html")


def show(name, cost, pages=None, note=""):
    rate = f", {pages / cost.seconds:,.1f} a second" if pages else ""
    print(f"  {name}: {cost}{rate}{note}", flush=True)


def exact(cost, site):
    assert cost.summary["listed"] == sum(1 for _ in site.paths()), cost.summary
    return cost


def nginx(folder, root, directives=""):
    home = Path(tempfile.mkdtemp(dir=folder))
    return Nginx(
        home, root=root, directives="access_log off; keepalive_requests 1000000;" + directives
    )


def portal(folder):
    """Static portals under nginx, taking turns with spider-rs."""
    for stories, paragraphs, seed in ((20_000, 36, 1), (20_000, 4, 2), (8_000, 200, 3)):
        site, root = Portal(stories, paragraphs, seed), folder / f"www-{seed}"
        site.write(root)
        first, again, peer = [], [], []
        with nginx(folder, root) as server:
            for _ in ROUNDS:
                first.append(exact(crawl(server.origin, folder / "run"), site))
                again.append(exact(crawl(server.origin, folder / "run", again=True), site))
                peer.append(node(_SPIDER_RS, server.origin + "/"))
        pages, rival = first[0].summary["listed"], median(peer)
        print(f" {pages:,} pages of {len(site.story(0)) // 1000} KB")
        show("spider-rs", rival, int(rival.output))
        for name, cost in (("first crawl", median(first)), ("unchanged", median(again))):
            show(name, cost, pages, f", {rival.seconds / cost.seconds:.2f} times spider-rs")


def https(folder):
    """HTTP/2 and gzip, with nginx compressing on the same cores."""
    site = Portal(10_000)
    site.write(folder / "www")
    with nginx(folder, folder / "www", "gzip on;") as server:
        trust = ("--ca-file", server.ca_file)
        cost = median(exact(crawl(server.tls_origin, folder / "run", *trust), site) for _ in ROUNDS)
    show("first crawl", cost, cost.summary["listed"])


def latency(folder):
    """50 ms a request with 32 in flight allows 640 pages a second."""
    site = Portal(20_000)
    with site.served(latency=0.05) as origin:
        cost = exact(crawl(origin, folder / "run"), site)
    pages = cost.summary["listed"]
    show("first crawl", cost, pages, f", {pages / cost.seconds / 640:.0%} of the limit")


def small(folder):
    """Start-up, a site of 20 pages, and one page with 50,000 links."""
    show("--help", median(timed(*SITECOMB, "--help") for _ in ROUNDS))
    for name, count in (("20 pages", 19), ("50,000 links", 50_000)):
        root = folder / str(count)
        root.mkdir()
        links = "".join(f'<a href="{n}.html">{n}</a>' for n in range(count))
        (root / "index.html").write_text(f"<title>Index</title>{links}")
        for n in range(19):
            (root / f"{n}.html").write_bytes(Portal(0).list_page(n, 1))
        only = ("--exclude", "/c*") if count < 20 else ("--max-pages", 1)
        with nginx(folder, root) as server:
            show(name, median(crawl(server.origin, folder / "run", *only) for _ in ROUNDS))


def docs(folder):
    """Debian's postgresql-doc-15 and python3.11-doc, where they are installed."""
    for root in filter(Path.exists, map(Path, _DOCS)):
        with nginx(folder, root) as server:
            cost = median(crawl(server.origin, folder / "run") for _ in ROUNDS)
        show(root.parent.name, cost, cost.summary["listed"])


def render(folder):
    """The Vue app of the tests with 200 articles, in Chromium."""
    with Site() as site:
        serve_app(site, 200, 20)
        cost = crawl(site.origin, folder / "run", "--render", "--concurrency", 8)
    show("first crawl", cost, cost.summary["requests"])


def files(folder):
    """`build` of 1,000,000 URLs beside npm's sitemap, and `validate` of the result."""
    urls, count = folder / "urls.txt", 1_000_000
    urls.write_text(
        "".join(f"https://portal.test/c{n % 24}/story-{n}.html\n" for n in range(count))
    )
    ours, theirs = [], []
    for number in ROUNDS:
        places = ("--output", folder / f"public-{number}", "--state", folder / f"state-{number}")
        ours.append(timed(*SITECOMB, "build", urls, *places))
        theirs.append(node(_NPM_SITEMAP, urls, f"{folder}/npm-{number}"))
    cost, rival = median(ours), median(theirs)
    show("npm sitemap", rival, count)
    show("build", cost, count, f", {rival.seconds / cost.seconds:.2f} times npm sitemap")
    parts = [file for file in (folder / "public-0").iterdir() if "index" not in file.name]
    show("validate", median(timed(*SITECOMB, "validate", *parts) for _ in ROUNDS), count)


def million(folder):
    """100,000 and 1,000,000 generated pages, then the commands that read the larger state."""
    for stories in (100_000, 1_000_000):
        site, run = Portal(stories), folder / "run"
        with site.served() as origin:
            cost = exact(crawl(origin, run), site)
        pages = cost.summary["listed"]
        stored = sum(file.stat().st_size for file in (run / "state").rglob("*") if file.is_file())
        show(f"{pages:,} pages", cost, pages, f", {stored // pages} bytes of state a page")
    state, settings = ("--state", run / "state"), folder / "sitecomb.toml"
    settings.write_text(f"[[sites]]\nsite = '{origin}'\nstate = {json.dumps(str(state[1]))}\n")
    for name, *arguments in (
        ("why", f"{origin}/c0/story-999984.html", *state),
        ("status", "--config", settings),
        ("push", origin, "--dry-run", *state),
        ("report", origin, "--output", folder / "report.html", *state),
        ("report", origin, "--output", folder / "report.csv", *state),
    ):
        suffix = arguments[2].suffix if name == "report" else ""
        show(name + suffix, timed(*SITECOMB, name, *arguments, SITECOMB_BAIDU_TOKEN="unused"))


if __name__ == "__main__":
    benchmarks = {
        b.__name__: b for b in (portal, https, latency, small, docs, render, files, million)
    }
    if unknown := set(sys.argv[1:]) - benchmarks.keys():
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(benchmarks)}.")
    for chosen in sys.argv[1:] or benchmarks:
        print(f"{chosen}: {benchmarks[chosen].__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[chosen](Path(scratch))
