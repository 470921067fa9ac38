"""One libcurl handle, used again and again: a `Request` goes in and a `Response` comes out."""

import logging
import re
import socket
from collections.abc import Iterable
from time import monotonic
from typing import Any
from urllib.parse import quote, urlsplit

import pycurl

from crawler.fetch.addresses import is_private
from crawler.fetch.bodies import declares_html, looks_like_html, unpack
from crawler.fetch.cookies import cookie_header
from crawler.fetch.heads import parse_head
from crawler.fetch.messages import DOCUMENT_LIMIT, PAGE_LIMIT, Request, Response, TransportError
from crawler.fetch.session import Session
from crawler.fetch.transport_errors import classify
from crawler.i18n import _

logger = logging.getLogger(__name__)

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
        self._cookies: dict[str, str] | None = None
        self._cookie_line = b""
        self._is_post = self._is_http1 = False
        self._refused_address = ""
        self._lines: list[bytes] = []
        self._chunks: list[bytes] = []
        self._response: Response | None = None
        self._wanted: bool | None = None
        """Whether the body matters; None until it has shown whether it is HTML."""
        self._room = 0
        self._drain_until = 0.0
        self.curl = session.new_handle()
        self.curl.setopt(pycurl.HEADERFUNCTION, self._lines.append)
        self.curl.setopt(pycurl.WRITEFUNCTION, self._receive)

    def prepare(self, request: Request, more_headers: Iterable[bytes] = ()) -> None:
        curl, session = self.curl, self._session
        self._lines.clear()
        self._response = None
        self._document, self._cookies = request.document, request.cookies
        url = _UNFIT_FOR_TARGET.sub(_escape, request.url)
        if not url.startswith(self._root):
            self._turn_to(url)
        curl.setopt(pycurl.URL, url)
        # Left to itself libcurl upper-cases escapes, and some servers tell the spellings apart.
        path = url[len(self._root) - 1 :].partition("#")[0].removeprefix("/")
        curl.setopt(pycurl.REQUEST_TARGET, self._target_prefix + path)
        headers = [*(session.trusted_headers if request.trusted else session.public_headers)]
        headers += more_headers
        if request.etag and not _UNFIT_FOR_HEADER.search(request.etag):
            headers.append(b"If-None-Match: " + request.etag.encode("latin-1"))
        if request.last_modified and not _UNFIT_FOR_HEADER.search(request.last_modified):
            headers.append(b"If-Modified-Since: " + request.last_modified.encode("latin-1"))
        curl.setopt(pycurl.HTTPHEADER, headers)
        line = session.trusted_cookie if request.trusted else b""
        if request.cookies:
            line = b"; ".join(filter(None, (cookie_header(request.cookies), line)))
        if line != self._cookie_line:
            self._cookie_line = line
            curl.setopt(pycurl.COOKIE, line or None)
        if self._is_http1 or session.http1_origins:
            self._use_http1(self._root in session.http1_origins)

    def prepare_public_only(self, request: Request) -> bool:
        """Like `prepare`. False if the URL itself names a private address."""
        self.prepare(request)
        if self._proxy:  # It looks names up itself, so the address cannot be known here.
            return not is_private(urlsplit(self._root).hostname or "")
        if not self._session.is_resolved_by_user(self._root):
            # The check is on each address that is dialled, so no DNS answer gets around it.
            self.curl.setopt(pycurl.OPENSOCKETFUNCTION, self._open_public_socket)
            self.curl.setopt(pycurl.FRESH_CONNECT, True)
        return True

    def post(self, body: bytes) -> None:
        self._is_post = True
        self.curl.setopt(pycurl.POSTFIELDS, body)

    def falls_back(self, response: Response) -> bool:
        """After an error that HTTP/2 may have caused, get ready to run again on HTTP/1.1.

        Browsers overlook what libcurl does not, such as an `Upgrade` header that a proxy passes on.
        """
        if (
            response.transport_error not in (TransportError.CUT, TransportError.MALFORMED)
            or self._is_post
            or self._is_http1
            or not self._root.startswith("https:")
            or 0 < self.curl.getinfo(pycurl.INFO_HTTP_VERSION) < pycurl.CURL_HTTP_VERSION_2_0
        ):
            return False
        self._use_http1(True)
        self._lines.clear()
        return True

    def finish(self, code: int = 0, message: str = "") -> Response:
        """The response, given how libcurl says that the transfer ended."""
        curl, response = self.curl, self._response
        if response is None and curl.getinfo(pycurl.RESPONSE_CODE) >= 200:
            response = self._read_head()
        if response is None:
            return self._failure(code, message)
        response.cookies = self._cookies
        response.is_private = self._document and self._is_private_site()
        sent_at = curl.getinfo(pycurl.PRETRANSFER_TIME)
        response.latency = max(curl.getinfo(pycurl.STARTTRANSFER_TIME) - sent_at, 0)
        if response.status == 407 and self._proxy:
            response.transport_error, response.detail = TransportError.PROXY, "HTTP 407"
        elif self._wanted is not False:
            self._keep_body(response, code, message)
        elif response.size and (self._document or response.is_html):
            # The status is the answer, however its page ends.
            response.body, _transport_error = self._body(response, _ERROR_PAGE)
        self._chunks.clear()
        self._response = None
        origins = self._session.http1_origins
        if self._is_http1 and not response.transport_error and self._root not in origins:
            logger.debug("Using HTTP/1.1 for %s, where HTTP/2 failed", self._root)
            origins.add(self._root)
        return response

    def close(self) -> None:
        self.curl.close()

    def _failure(self, code: int, message: str) -> Response:
        error, detail = classify(self.curl, code, message, bool(self._proxy))
        if self._refused_address and error is TransportError.REFUSED:
            error, detail = TransportError.PRIVATE, self._refused_address
        may_have_left = (TransportError.TIMEOUT, TransportError.CUT, TransportError.MALFORMED)
        sent = error in may_have_left and self.curl.getinfo(pycurl.REQUEST_SIZE) > 0
        return Response(transport_error=error, detail=detail, sent=sent)

    def _use_http1(self, is_http1: bool) -> None:
        if is_http1 != self._is_http1:
            self._is_http1 = is_http1
            version = pycurl.CURL_HTTP_VERSION_1_1 if is_http1 else pycurl.CURL_HTTP_VERSION_NONE
            self.curl.setopt(pycurl.HTTP_VERSION, version)

    def _open_public_socket(self, _purpose: int, peer: Any) -> socket.socket | int:
        if is_private(peer.addr[0]):
            self._refused_address = peer.addr[0]
            return pycurl.SOCKET_BAD
        return socket.socket(peer.family, peer.socktype, peer.protocol)

    def _is_private_site(self) -> bool:
        if self._proxy:
            return is_private(urlsplit(self._root).hostname or "")
        # With --resolve, a public site is reached at its server's own address.
        address = self.curl.getinfo(pycurl.PRIMARY_IP)
        return (
            bool(address)
            and is_private(address)
            and not self._session.is_resolved_by_user(self._root)
        )

    def _turn_to(self, url: str) -> None:
        origin = _ORIGIN.findall(url)[0]
        self._root = origin + "/"
        self._proxy = proxy = self._session.route(self.curl, origin)
        # An HTTP proxy takes plain requests by their whole URL (RFC 9112 section 3.2.2).
        relayed = proxy and origin.startswith("http:") and not proxy.lower().startswith("socks")
        self._target_prefix = self._root if relayed else "/"

    def _receive(self, chunk: bytes) -> int | None:
        """libcurl ends the transfer when this returns 0."""
        response = self._response or self._read_head()
        if response is None:
            return 0
        self._chunks.append(chunk)
        response.size += len(chunk)
        if self._wanted:
            return None if response.size <= self._room else 0
        if self._wanted is False:
            return None if response.size <= self._room and monotonic() < self._drain_until else 0
        if response.size > _SMALL_BODY:
            start, _transport_error = self._body(response, _SMALL_BODY)
            response.is_html = self._wanted = looks_like_html(start)
        return 0 if self._wanted is False else None

    def _read_head(self) -> Response | None:
        head = parse_head(self._lines)
        if head is None:
            return None
        status, headers = head
        html = declares_html(headers)
        self._response = Response(status, headers, b"", bool(html))
        self._wanted = status < 300 and (self._document or html)
        self._room = DOCUMENT_LIMIT if self._document else PAGE_LIMIT
        if self._wanted is False:
            length = headers.get("content-length", "")
            is_long = length.isdecimal() and int(length[:18]) > _SMALL_BODY
            self._room = _ERROR_PAGE if status >= 300 else 0 if is_long else _SMALL_BODY
            self._drain_until = monotonic() + _DRAIN_SECONDS
        return self._response

    def _body(self, response: Response, limit: int) -> tuple[bytes, TransportError | None]:
        body = b"".join(self._chunks)
        if body and (coding := response.headers.get("content-encoding")):
            return unpack(body, coding, limit)
        return body, None

    def _keep_body(self, response: Response, code: int, message: str) -> None:
        if response.size > self._room:
            response.transport_error = TransportError.TOO_LARGE
        elif code and not self._ended_by_closing(response, message):
            transport_error, response.detail = classify(self.curl, code, message, bool(self._proxy))
            response.transport_error = (
                transport_error if transport_error is TransportError.TIMEOUT else TransportError.CUT
            )
        else:
            body, response.transport_error = self._body(response, self._room)
            if response.transport_error is TransportError.CUT:
                response.detail = _("broken compression")
            elif response.transport_error is None:
                if not response.is_html:
                    undeclared = declares_html(response.headers) is None
                    response.is_html = undeclared and looks_like_html(body)
                response.body = body if response.is_html or self._document else b""
        if response.transport_error is TransportError.TOO_LARGE:
            response.detail = f"over {self._room >> 20} MiB"

    def _ended_by_closing(self, response: Response, message: str) -> bool:
        """Older servers end a body of no stated length with no close_notify. Browsers allow it."""
        return (
            "close_notify" in message
            and self.curl.getinfo(pycurl.INFO_HTTP_VERSION) < pycurl.CURL_HTTP_VERSION_2_0
            and response.headers.keys().isdisjoint(("content-length", "transfer-encoding"))
        )


def _escape(unfit: re.Match[str]) -> str:
    return quote(unfit[0], errors="replace")
