"""One libcurl handle, used for request after request: an `Ask` goes in and a `Reply` comes out."""

import re
from collections.abc import Iterable
from time import monotonic
from urllib.parse import quote

import pycurl

from crawler.fetch.bodies import declares_html, looks_like_html, unpack
from crawler.fetch.faults import classify
from crawler.fetch.heads import parse_head
from crawler.fetch.messages import DOCUMENT_LIMIT, PAGE_LIMIT, Ask, Fault, Reply
from crawler.fetch.session import Session
from crawler.i18n import _

# Reading an unwanted body that is this small and quick costs less than a new connection.
_SMALL_BODY = 64 * 1024
_ERROR_PAGE = 256 * 1024
_DRAIN_SECONDS = 1
_ORIGIN = re.compile(r"[^/?#]*(?://[^/?#]*)?")
_UNFIT_FOR_HEADER = re.compile(r"[^\t -~\x80-\xff]")
_UNFIT_FOR_TARGET = re.compile(r"[^!-~]")


class Transfer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._root = "\0"
        self._proxy = ""
        self._target_prefix = "/"
        self._document = False
        self._lines: list[bytes] = []
        self._chunks: list[bytes] = []
        self._reply: Reply | None = None
        self._wanted: bool | None = None
        """Whether the body matters; None until it has shown whether it is HTML."""
        self._room = 0
        self._drain_until = 0.0
        self.curl = session.new_handle()
        self.curl.setopt(pycurl.HEADERFUNCTION, self._lines.append)
        self.curl.setopt(pycurl.WRITEFUNCTION, self._receive)

    def prepare(self, ask: Ask, more_headers: Iterable[bytes] = ()) -> None:
        curl, session = self.curl, self._session
        self._lines.clear()
        self._reply = None
        self._document = ask.document
        url = _UNFIT_FOR_TARGET.sub(_escape, ask.url)
        if not url.startswith(self._root):
            self._turn_to(url)
        curl.setopt(pycurl.URL, url)
        # Left to itself libcurl upper-cases escapes, and some servers tell the spellings apart.
        path = url[len(self._root) - 1 :].partition("#")[0].removeprefix("/")
        curl.setopt(pycurl.REQUEST_TARGET, self._target_prefix + path)
        headers = [*(session.trusted_headers if ask.trusted else session.public_headers)]
        headers += more_headers
        if ask.etag and not _UNFIT_FOR_HEADER.search(ask.etag):
            headers.append(b"If-None-Match: " + ask.etag.encode("latin-1"))
        if ask.last_modified and not _UNFIT_FOR_HEADER.search(ask.last_modified):
            headers.append(b"If-Modified-Since: " + ask.last_modified.encode("latin-1"))
        curl.setopt(pycurl.HTTPHEADER, headers)
        if session.trusted_cookie:
            curl.setopt(pycurl.COOKIE, session.trusted_cookie if ask.trusted else None)

    def finish(self, code: int = 0, message: str = "") -> Reply:
        """The reply, given how libcurl says that the transfer ended."""
        curl, reply = self.curl, self._reply
        if reply is None and curl.getinfo(pycurl.RESPONSE_CODE) >= 200:
            reply = self._read_head()
        if reply is None:
            fault, detail = classify(curl, code, message, bool(self._proxy))
            sent = fault in (Fault.TIMEOUT, Fault.CUT) and curl.getinfo(pycurl.REQUEST_SIZE) > 0
            return Reply(fault=fault, detail=detail, sent=sent)
        asked_at = curl.getinfo(pycurl.PRETRANSFER_TIME)
        reply.latency = max(curl.getinfo(pycurl.STARTTRANSFER_TIME) - asked_at, 0)
        if reply.status == 407 and self._proxy:
            reply.fault, reply.detail = Fault.PROXY, "HTTP 407"
        elif self._wanted is not False:
            self._keep_body(reply, code, message)
        elif reply.size and (self._document or reply.is_html):
            # The status is the answer, however its page ends.
            reply.body, _fault = self._body(reply, _ERROR_PAGE)
        self._chunks.clear()
        self._reply = None
        return reply

    def close(self) -> None:
        self.curl.close()

    def _turn_to(self, url: str) -> None:
        origin = _ORIGIN.findall(url)[0]
        self._root = origin + "/"
        self._proxy = proxy = self._session.route(self.curl, origin)
        # An HTTP proxy takes plain requests by their whole URL (RFC 9112 section 3.2.2).
        relayed = proxy and origin.startswith("http:") and not proxy.lower().startswith("socks")
        self._target_prefix = self._root if relayed else "/"

    def _receive(self, chunk: bytes) -> int | None:
        """libcurl ends the transfer when this returns 0."""
        reply = self._reply or self._read_head()
        if reply is None:
            return 0
        self._chunks.append(chunk)
        reply.size += len(chunk)
        if self._wanted:
            return None if reply.size <= self._room else 0
        if self._wanted is False:
            return None if reply.size <= self._room and monotonic() < self._drain_until else 0
        if reply.size > _SMALL_BODY:
            start, _fault = self._body(reply, _SMALL_BODY)
            reply.is_html = self._wanted = looks_like_html(start)
        return 0 if self._wanted is False else None

    def _read_head(self) -> Reply | None:
        head = parse_head(self._lines)
        if head is None:
            return None
        status, headers = head
        html = declares_html(headers.get("content-type", ""))
        self._reply = Reply(status, headers, b"", bool(html))
        self._wanted = status < 300 and (self._document or html)
        self._room = DOCUMENT_LIMIT if self._document else PAGE_LIMIT
        if self._wanted is False:
            length = headers.get("content-length", "")
            is_long = length.isdecimal() and int(length[:18]) > _SMALL_BODY
            self._room = _ERROR_PAGE if status >= 300 else 0 if is_long else _SMALL_BODY
            self._drain_until = monotonic() + _DRAIN_SECONDS
        return self._reply

    def _body(self, reply: Reply, limit: int) -> tuple[bytes, Fault | None]:
        body = b"".join(self._chunks)
        if body and (coding := reply.headers.get("content-encoding")):
            return unpack(body, coding, limit)
        return body, None

    def _keep_body(self, reply: Reply, code: int, message: str) -> None:
        if reply.size > self._room:
            reply.fault = Fault.TOO_LARGE
        elif code and not self._ended_by_closing(reply, message):
            fault, reply.detail = classify(self.curl, code, message, bool(self._proxy))
            reply.fault = fault if fault is Fault.TIMEOUT else Fault.CUT
        else:
            body, reply.fault = self._body(reply, self._room)
            if reply.fault is Fault.CUT:
                reply.detail = _("broken compression")
            elif reply.fault is None:
                if not reply.is_html:
                    undeclared = declares_html(reply.headers.get("content-type", "")) is None
                    reply.is_html = undeclared and looks_like_html(body)
                reply.body = body if reply.is_html or self._document else b""
        if reply.fault is Fault.TOO_LARGE:
            reply.detail = f"over {self._room >> 20} MiB"

    def _ended_by_closing(self, reply: Reply, message: str) -> bool:
        """Older servers end a body of no stated length with no TLS farewell. Browsers allow it."""
        return (
            "close_notify" in message
            and self.curl.getinfo(pycurl.INFO_HTTP_VERSION) < pycurl.CURL_HTTP_VERSION_2_0
            and reply.headers.keys().isdisjoint(("content-length", "transfer-encoding"))
        )


def _escape(unfit: re.Match[str]) -> str:
    return quote(unfit[0], errors="replace")
