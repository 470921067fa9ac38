"""A web site on loopback that a test scripts. It is also the proxy for made-up `*.test` hosts."""

import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import formatdate
from hashlib import md5
from http.client import HTTPMessage, parse_headers


@dataclass
class Visit:
    """A request as it arrived. Through the proxy, `target` is a whole URL."""

    method: str
    target: str
    headers: HTTPMessage
    body: bytes
    connection: int
    """The client's port: the same for requests that shared a connection."""
    at: float = field(default_factory=time.time)
    status: int | None = None


@dataclass
class Answer:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    """A list as a value repeats the header; None leaves it out, even Content-Length or Date."""
    delay: float = 0
    cut_after: int | None = None
    """Hang up after this many bytes of the body."""
    wire: bytes | None = None
    """Send exactly this instead, then hang up."""


class Site:
    """`routes` maps exact request targets to answers, and `fallback` takes the rest.

    An answer is an `Answer`, or a function from a `Visit` to an answer.
    """

    def __init__(self):
        self.routes = {}
        self.fallback = Answer("<h1>Not found</h1>", 404, {"Content-Type": "text/html"})
        self.etags = False
        """Give each 200 an ETag, and answer 304 where it matches."""
        self.visits = []
        self.in_flight = self.most_in_flight = 0
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._server = _Server(self)
        self.port = self._server.server_address[1]
        self.origin = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Stop listening and drop every connection, as a server that goes down does."""
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._server.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def url(self, path):
        return self.origin + path

    @property
    def targets(self):
        return [visit.target for visit in self.visits]

    def visits_to(self, target):
        return [visit for visit in self.visits if visit.target == target]

    def wait_for_visits(self, count, timeout=60):
        with self._changed:
            arrived = self._changed.wait_for(lambda: len(self.visits) >= count, timeout)
        assert arrived, f"{len(self.visits)} of {count} requests came"

    @contextmanager
    def _serving(self, visit):
        with self._changed:
            self.visits.append(visit)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self.in_flight -= 1

    def _answer(self, visit):
        with self._serving(visit):
            answer = self.routes.get(visit.target, self.fallback)
            while callable(answer):
                answer = answer(visit)
            self._closed.wait(answer.delay)
        return answer

    def _respond(self, visit):
        """The bytes to send, and whether the connection stays open after them."""
        answer = self._answer(visit)
        if answer.wire is not None:
            return answer.wire, False
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        visit.status = answer.status
        headers = {"Date": formatdate(usegmt=True), "Content-Length": len(body)}
        if self.etags and answer.status == 200:
            headers["ETag"] = f'"{md5(body).hexdigest()}"'
            if visit.headers["If-None-Match"] == headers["ETag"]:
                visit.status = 304
        headers |= answer.headers
        if visit.status == 304 or visit.method == "HEAD":
            body = b""
        lines = [f"HTTP/1.1 {visit.status} Scripted"]
        for name, value in headers.items():
            values = value if isinstance(value, list) else [value]
            lines += [f"{name}: {each}" for each in values if each is not None]
        head = "\r\n".join([*lines, "", ""]).encode("latin-1")
        stays_open = answer.cut_after is None and headers["Content-Length"] is not None
        return head + body[: answer.cut_after], stays_open


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 512

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.site = site
        self.connections = set()


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(ConnectionError):
            while self._exchange():
                pass
        self.server.connections.discard(self.connection)

    def _exchange(self):
        # A TLS greeting gets what a plain web server gives it.
        if not self.rfile.peek(1)[:1].isalpha():
            self.wfile.write(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
            return False
        method, target, _version = self.rfile.readline().decode("latin-1").split(" ")
        headers = parse_headers(self.rfile)
        if method == "CONNECT":
            self.wfile.write(b"HTTP/1.1 502 No tunnels\r\nContent-Length: 0\r\n\r\n")
            return False
        body = self.rfile.read(int(headers["Content-Length"] or 0))
        visit = Visit(method, target, headers, body, self.client_address[1])
        data, stays_open = self.server.site._respond(visit)
        self.wfile.write(data)
        return stays_open and headers.get("Connection", "").lower() != "close"


@contextmanager
def closed_port():
    """A loopback port that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
