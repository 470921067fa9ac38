"""One libcurl handle, used for request after request: an `Ask` goes in and a `Reply` comes out."""

import re
from collections.abc import Iterable
from time import monotonic

import pycurl

from crawler.fetch.bodies import ACCEPT_ENCODING, declares_html, looks_like_html, unpack
from crawler.fetch.faults import classify
from crawler.fetch.messages import DOCUMENT_LIMIT, PAGE_LIMIT, Ask, Fault, Reply
from crawler.fetch.network import Network
from crawler.fetch.proxies import proxy_for
from crawler.fetch.trust import bundle_path

_CONNECT_SECONDS = 15
# Reading an unwanted body that is this small and quick costs less than a new connection.
_DRAIN_BYTES = 64 * 1024
_DRAIN_SECONDS = 1
_COMMON_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": ACCEPT_ENCODING,
}
_ORIGIN = re.compile(r"[^/?#]*(?://[^/?#]*)?")
_UNSENDABLE = re.compile(r"[^\t -~\x80-\xff]")
_UNPRINTABLE = re.compile(r"[^!-~]")


def header_lines(headers: Iterable[tuple[str, str]]) -> list[bytes]:
    """A later header replaces an earlier one of its name. "Name;" is libcurl's empty header."""
    lines = {name.lower(): f"{name}: {value}" if value else f"{name};" for name, value in headers}
    return [line.encode(errors="surrogateescape") for line in lines.values()]


class Session:
    """What the handles of one run have in common."""

    def __init__(self, network: Network, timeout: float) -> None:
        self.network = network
        self.timeout = timeout
        self.share = pycurl.CurlShare()
        self.share.setopt(pycurl.SH_SHARE, pycurl.LOCK_DATA_COOKIE)
        common = [("User-Agent", network.user_agent), *_COMMON_HEADERS.items()]
        cookies = [value for name, value in network.private_headers if name.lower() == "cookie"]
        private = [header for header in network.private_headers if header[0].lower() != "cookie"]
        self.public_headers = header_lines(common)
        self.trusted_headers = header_lines(common + private)
        # Apart from the other headers, so that libcurl sends it in one line with the site's own.
        self.trusted_cookie = "; ".join(cookies).encode(errors="surrogateescape")
        self._proxies: dict[str, str] = {}

    def proxy(self, origin: str) -> str:
        if origin not in self._proxies:
            self._proxies[origin] = proxy_for(origin)
        return self._proxies[origin]


class Transfer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lines: list[bytes] = []
        self._chunks: list[bytes] = []
        self._origin = "\0"
        self._proxy = ""
        self._target_prefix = "/"
        self._document = False
        self._reply: Reply | None = None
        self._wanted: bool | None = None
        self._room = 0
        self._drain_until = 0.0
        self.curl = curl = pycurl.Curl()
        curl.setopt(pycurl.SHARE, session.share)
        curl.setopt(pycurl.PROTOCOLS, pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS)
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.PATH_AS_IS, True)
        curl.setopt(pycurl.NOPROXY, "")
        curl.setopt(pycurl.TCP_KEEPALIVE, True)
        curl.setopt(pycurl.BUFFERSIZE, 64 * 1024)
        curl.setopt(pycurl.TIMEOUT_MS, max(1, round(session.timeout * 1000)))
        curl.setopt(pycurl.CONNECTTIMEOUT, _CONNECT_SECONDS)
        curl.setopt(pycurl.RESOLVE, list(session.network.resolve))
        curl.setopt(pycurl.HEADERFUNCTION, self._lines.append)
        curl.setopt(pycurl.WRITEFUNCTION, self._receive)

    def prepare(self, ask: Ask, more_headers: Iterable[bytes] = ()) -> None:
        curl, session, url = self.curl, self._session, ask.url
        self._lines.clear()
        self._chunks.clear()
        self._reply = None
        self._document = ask.document
        if _UNPRINTABLE.search(url):
            url = _escape(url)
        if not url.startswith(self._origin):
            self._turn_to(url)
        curl.setopt(pycurl.URL, url)
        self._pin_target(url)
        headers = [*(session.trusted_headers if ask.trusted else session.public_headers)]
        headers += more_headers
        if ask.etag and not _UNSENDABLE.search(ask.etag):
            headers.append(b"If-None-Match: " + ask.etag.encode("latin-1"))
        if ask.last_modified and not _UNSENDABLE.search(ask.last_modified):
            headers.append(b"If-Modified-Since: " + ask.last_modified.encode("latin-1"))
        curl.setopt(pycurl.HTTPHEADER, headers)
        if session.trusted_cookie:
            curl.setopt(pycurl.COOKIE, session.trusted_cookie if ask.trusted else None)

    def _turn_to(self, url: str) -> None:
        origin = url[: _ORIGIN.match(url).end()]  # type: ignore[union-attr]
        self._origin = origin + "/"
        self._proxy = self._session.proxy(origin)
        self.curl.setopt(pycurl.PROXY, self._proxy.encode(errors="surrogateescape"))
        secure = origin.startswith("https:")
        relayed = self._proxy and not secure and not self._proxy.startswith("socks")
        self._target_prefix = self._origin if relayed else "/"
        # Wait to learn whether one HTTP/2 connection will do before opening more.
        self.curl.setopt(pycurl.PIPEWAIT, secure)
        if secure or self._proxy.startswith("https:"):
            bundle = bundle_path(self._session.network.certificates)
            self.curl.setopt(pycurl.CAINFO, bundle)
            self.curl.setopt(pycurl.PROXY_CAINFO, bundle)
            self.curl.unsetopt(pycurl.CAPATH)

    def _pin_target(self, url: str) -> None:
        """libcurl would upper-case the escapes, and some servers tell the two spellings apart."""
        path = url[len(self._origin) - 1 :].partition("#")[0]
        target = self._target_prefix + path.removeprefix("/")
        self.curl.setopt(pycurl.REQUEST_TARGET, target)

    def _receive(self, chunk: bytes) -> int | None:
        """libcurl ends the transfer when this returns 0."""
        reply = self._reply or self._read_head()
        self._chunks.append(chunk)
        reply.size += len(chunk)
        if self._wanted:
            return None if reply.size <= self._room else 0
        if self._wanted is None:
            if reply.size <= _DRAIN_BYTES:
                return None
            start, _fault = self._body(reply, _DRAIN_BYTES)
            reply.is_html = self._wanted = looks_like_html(start)
            return None if self._wanted else 0
        return None if reply.size <= self._room and monotonic() < self._drain_until else 0

    def _read_head(self) -> Reply:
        """Parse the last block of headers: those of a proxy's tunnel or a 1xx come before it."""
        text = b"".join(self._lines).decode("latin-1")
        status_line, *lines = text[text.rfind("\nHTTP/") + 1 :].split("\n")
        headers: dict[str, str] = {}
        for line in lines:
            name, colon, value = line.partition(":")
            if colon:
                name, value = name.lower(), value.strip(" \t\r")
                headers[name] = f"{headers[name]}\n{value}" if name in headers else value
            elif line in ("\r", ""):
                break
        status = int(status_line.split(None, 2)[1][:3])
        html = declares_html(headers.get("content-type", ""))
        self._reply = reply = Reply(status, headers, b"", bool(html))
        self._wanted = status < 300 and (self._document or html)
        self._room = DOCUMENT_LIMIT if self._document else PAGE_LIMIT
        if self._wanted is False:
            length = headers.get("content-length", "")
            long = status < 300 and length.isdecimal() and int(length[:18]) > _DRAIN_BYTES
            self._room = 0 if long else _DRAIN_BYTES
            self._drain_until = monotonic() + _DRAIN_SECONDS
        return reply

    def _body(self, reply: Reply, limit: int) -> tuple[bytes, Fault | None]:
        body = b"".join(self._chunks)
        if body and (coding := reply.headers.get("content-encoding")):
            return unpack(body, coding, limit)
        return body, None

    def finish(self, code: int = 0, message: str = "") -> Reply:
        """The reply, given how libcurl says that the transfer ended."""
        curl = self.curl
        answered = self._reply is not None or (
            curl.getinfo(pycurl.RESPONSE_CODE) >= 200 and self._head_is_whole()
        )
        if not answered:
            fault, detail = classify(curl, code, message, bool(self._proxy))
            sent = fault in (Fault.TIMEOUT, Fault.CUT) and curl.getinfo(pycurl.REQUEST_SIZE) > 0
            return Reply(fault=fault, detail=detail, sent=sent)
        reply = self._reply or self._read_head()
        reply.latency = curl.getinfo(pycurl.STARTTRANSFER_TIME) - curl.getinfo(
            pycurl.PRETRANSFER_TIME
        )
        if reply.status == 407 and self._proxy:
            reply.fault, reply.detail = Fault.PROXY, "HTTP 407"
        elif self._wanted is not False:
            self._keep_body(reply, code, message)
        elif reply.size and (self._document or reply.is_html):
            # The status is the answer, however its page ends.
            reply.body, _fault = self._body(reply, _DRAIN_BYTES)
        self._chunks.clear()
        return reply

    def _head_is_whole(self) -> bool:
        last = max(n for n, line in enumerate(self._lines) if line.startswith(b"HTTP/"))
        return b"\r\n" in self._lines[last:] or b"\n" in self._lines[last:]

    def _keep_body(self, reply: Reply, code: int, message: str) -> None:
        if reply.size > self._room:
            reply.fault = Fault.TOO_LARGE
        elif code:
            fault, reply.detail = classify(self.curl, code, message, bool(self._proxy))
            reply.fault = fault if fault is Fault.TIMEOUT else Fault.CUT
        else:
            body, reply.fault = self._body(reply, self._room)
            if reply.fault is Fault.CUT:
                reply.detail = "broken compression"
            elif reply.fault is None:
                reply.is_html = reply.is_html or (
                    declares_html(reply.headers.get("content-type", "")) is None
                    and looks_like_html(body)
                )
                reply.body = body if reply.is_html or self._document else b""
        if reply.fault is Fault.TOO_LARGE:
            reply.detail = f"over {self._room >> 20} MiB"

    def close(self) -> None:
        self.curl.close()


def _escape(url: str) -> str:
    """For an address that was typed, not resolved: a request line holds visible ASCII only."""
    from urllib.parse import quote

    return _UNPRINTABLE.sub(lambda match: quote(match[0], errors="surrogateescape"), url)
