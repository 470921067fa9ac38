import socket
import threading
import time
from contextlib import suppress
from ipaddress import ip_address

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset
import pytest

from crawler.logs import verify
from crawler.logs.update import update
from crawler.store import visits
from crawler.store.location import locate
from crawler.urls.site import parse_site
from tests.support.pages import page


class NameServer:
    """Answers from `records` on loopback. `mode` is "up", "silent" or "failing"."""

    def __init__(self):
        self.records, self.asked, self.mode, self.broken = {}, [], "up", set()
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self.address = self._socket.getsockname()
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def name(self, address, name, forward="same"):
        ip = ip_address(address)
        self.records[ip.reverse_pointer + ".", "PTR"] = name + "."
        if forward:
            kind = "A" if ip.version == 4 else "AAAA"
            self.records[name + ".", kind] = address if forward == "same" else forward

    def _serve(self):
        while True:
            data, client = self._socket.recvfrom(4096)
            if not data:
                return
            query = dns.message.from_wire(data)
            name, kind = str(query.question[0].name), query.question[0].rdtype.name
            self.asked.append(name)
            response = dns.message.make_response(query)
            if self.mode == "failing" or name in self.broken:
                response.set_rcode(dns.rcode.SERVFAIL)
            elif value := self.records.get((name, kind)):
                response.answer.append(dns.rrset.from_text(name, 60, "IN", kind, value))
            else:
                response.set_rcode(dns.rcode.NXDOMAIN)
            if self.mode != "silent":
                with suppress(OSError):
                    self._socket.sendto(response.to_wire(), client)

    def close(self):
        self._socket.sendto(b"", self.address)
        self._thread.join()
        self._socket.close()


@pytest.fixture(autouse=True)
def resolver(monkeypatch):
    server = NameServer()
    monkeypatch.setenv("SITECOMB_DNS_SERVER", "{}:{}".format(*server.address))
    monkeypatch.setattr(verify, "_SECONDS_A_QUERY", 2)
    yield server
    server.close()


class Logs:
    """A crawled site, http://example.test/, and the folder of its logs."""

    origin = "http://example.test"
    baidu = "Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.baidu.com/search/spider.html)"
    google = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
    bing = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"

    def __init__(self, nightly, folder):
        self.nightly, self.folder, self.now = nightly, folder, int(time.time())
        self.file = folder / "access.log"
        self.serve(*(f"/a/{n}.html" for n in range(5)))

    def serve(self, *paths):
        routes = {"/": page(*paths)} | {path: page() for path in paths}
        self.nightly.site.routes = {self.origin + path: each for path, each in routes.items()}

    def crawl(self, **options):
        return self.nightly(**{"site": self.origin} | options)

    def line(self, path, status=200, ago=60, agent=baidu, address="192.0.2.7", method="GET"):
        stamp = time.strftime("%d/%b/%Y:%H:%M:%S +0800", time.gmtime(self.now - ago + 8 * 3600))
        return f'{address} - - [{stamp}] "{method} {path} HTTP/1.1" {status} 512 "-" "{agent}"\n'

    def append(self, *lines):
        with self.file.open("ab") as file:
            file.writelines(line if isinstance(line, bytes) else line.encode() for line in lines)

    def read(self, *lines, files=("access.log*",), trust=True, site=origin):
        if lines:
            self.append(*lines)
        location = locate(str(self.nightly.state), parse_site(site).key)
        self.reading, self.overview = update(location, [self.folder / f for f in files], trust)
        return self.overview.engines["baidu"]

    def of(self, path):
        with self.nightly.store() as db:
            return next(iter(visits.of_url(db, self.origin + path)), None)

    def table(self, name):
        with self.nightly.store() as db:
            return sorted(db.rows(f"SELECT * FROM {name}"))


@pytest.fixture
def uncrawled(crawl, tmp_path):
    return Logs(crawl, tmp_path)


@pytest.fixture
def logs(uncrawled):
    uncrawled.crawl()
    return uncrawled
