"""url-changes.txt and mobile-pairs.txt."""

import socket
import socketserver
from contextlib import contextmanager, suppress
from select import select
from threading import Thread
from urllib.parse import unquote

import pytest

from crawler.wording import summary_lines
from tests.support.pages import articles, error, file, html, page, prose, redirect

OLD, NEW = "http://shop.test", "http://www.shop.test"


@pytest.fixture
def crawl(crawl, any_state):
    crawl.state = any_state
    return crawl


def pairs(crawl, name="url-changes.txt"):
    text = crawl.files().get(name, b"").decode().replace(crawl.site.origin, "")
    return dict(line.split(" ") for line in text.splitlines())


def test_only_a_301_from_one_listed_page_to_another_is_a_change(crawl, site):
    site.routes = articles(40)
    site.routes["/"] = page(*list(site.routes)[1:], "/never-listed")
    site.routes["/never-listed"] = error(404)
    crawl()
    site.routes |= {f"/new/{n}": page() for n in range(5)} | {
        "/post/0": redirect("/new/0"),
        "/post/1": redirect("/new/1", 302),
        "/post/2": redirect("/new/2"),
        "/post/3": redirect("/new/2"),
        "/post/4": redirect("/gone"),
        "/post/5": redirect("/new/3"),
        "/never-listed": redirect("/new/4"),
    }
    summary = crawl(1)
    assert pairs(crawl) == {"/post/0": "/new/0", "/post/5": "/new/3"}
    assert "网站改版" in "\n".join(summary_lines(summary))
    site.routes["/post/6"] = redirect("/new/3")
    crawl(88)
    assert pairs(crawl) == {"/post/0": "/new/0"}
    crawl(3)
    assert "/post/0" not in pairs(crawl)


def test_a_move_to_www_lists_the_old_addresses_that_really_redirect(crawl, site):
    routes = articles(6)
    site.routes = {OLD + path: answer for path, answer in routes.items()}
    crawl(site=OLD)
    site.routes = {NEW + path: answer for path, answer in routes.items()}
    site.routes |= {OLD + path: redirect(NEW + path) for path in routes}
    site.routes |= {
        OLD + "/post/0": redirect(NEW + "/post/0", 302),
        OLD + "/post/1": error(404),
        OLD + "/post/2": redirect(NEW + "/renamed"),
        NEW + "/post/2": redirect(NEW + "/renamed"),
        NEW + "/renamed": page(),
    }
    crawl(1, site=OLD)
    expected = {OLD + path: NEW + path for path in ("/", "/post/3", "/post/4", "/post/5")}
    expected[OLD + "/post/2"] = NEW + "/renamed"
    assert pairs(crawl) == expected

    crawl(site=OLD, quick=True)
    assert pairs(crawl) == expected
    assert OLD + "/post/3" not in site.targets

    site.routes[OLD + "/post/3"] = redirect(NEW + "/post/4")
    crawl(1, site=OLD)
    assert pairs(crawl).keys() == expected.keys() - {OLD + "/post/3", OLD + "/post/4"}

    crawl(90, site=OLD)
    assert OLD + "/post/5" not in [*pairs(crawl), *site.targets]


@contextmanager
def tunnel_to(port):
    """The address of a proxy that leads every CONNECT to `port` on loopback."""

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                self.request.recv(65536)
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {server: self.request, self.request: server}
                while data := (end := select(list(other), [], [])[0][0]).recv(65536):
                    other[end].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.daemon_threads = True
        Thread(target=proxy.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


def test_a_move_to_https_pairs_every_page(crawl, site, nginx, monkeypatch):
    paths, secure = ["/", "/a.html", "/%E6%96%87.html"], nginx(names=["shop.test"])
    for path in paths:
        source = html(*paths, text=prose(path))
        site.routes[OLD + path] = file(source, "text/html")
        (secure.root / (unquote(path[1:]) or "index.html")).write_text(source)
    crawl(site=OLD)
    site.routes, site.fallback = {}, lambda visit: redirect("https" + visit.target[4:])
    with tunnel_to(secure.tls_port) as proxy:
        monkeypatch.setenv("https_proxy", proxy)
        for _night in range(2):
            crawl(1, site=OLD, ca_file=secure.ca_file)
            assert pairs(crawl) == {OLD + path: "https://shop.test" + path for path in paths}


def test_mobile_twins_are_paired_one_to_one(crawl, site):
    def declaring(path, *links):
        content = f"format=html5; url=http://m.shop.test{path}"
        return page(*links, head=f'<meta name="mobile-agent" content="{content}">')

    link = '<link rel="alternate" media="only screen and (max-width: 640px)" href="{}">'
    site.routes = {
        "/a": declaring("/a"),
        "/b": page(head=link.format("http://m.shop.test/b")),
        "/itself": page(head=link.format("/itself")),
        "/like-home": declaring("/"),
        "/c": declaring("/shared"),
        "/d": declaring("/shared"),
    }
    site.routes["/"] = declaring("/", *site.routes)
    summary = crawl(mobile=True)
    expected = {path: "http://m.shop.test" + path for path in ("/", "/a", "/b")}
    assert pairs(crawl, "mobile-pairs.txt") == expected
    assert "移动适配" in "\n".join(summary_lines(summary))
    crawl(1)
    assert "mobile-pairs.txt" not in crawl.files()
