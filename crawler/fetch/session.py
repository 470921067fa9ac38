"""What the libcurl handles of one run have in common: headers, proxies and trust."""

import os
import sys
from collections.abc import Iterable
from urllib.parse import urlsplit

import pycurl

from crawler.fetch.bodies import ACCEPT_ENCODING
from crawler.fetch.network import Network
from crawler.fetch.proxies import proxy_for
from crawler.fetch.trust import bundle_path

_CONNECT_SECONDS = 15
_REVOKE_BEST_EFFORT = 1 << 3
"""CURLSSLOPT_REVOKE_BEST_EFFORT: a revocation list that cannot be reached fails no request."""
_COMMON_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": ACCEPT_ENCODING,
}


def header_lines(headers: Iterable[tuple[str, str]]) -> list[bytes]:
    """A later header replaces an earlier one of its name. "Name;" is libcurl's empty header."""
    lines = {name.lower(): f"{name}: {value}" if value else f"{name};" for name, value in headers}
    return [line.encode(errors="surrogateescape") for line in lines.values()]


class Session:
    def __init__(self, network: Network, timeout: float) -> None:
        self._network = network
        self._timeout = timeout
        self.http1_origins: set[str] = set()
        """Where HTTP/2 has failed and HTTP/1.1 has worked."""
        self._proxies: dict[str, str] = {}
        common = [("User-Agent", network.user_agent), *_COMMON_HEADERS.items()]
        cookies = [value for name, value in network.private_headers if name.lower() == "cookie"]
        private = [header for header in network.private_headers if header[0].lower() != "cookie"]
        self.public_headers = header_lines(common)
        self.trusted_headers = header_lines(common + private)
        # Apart from the other headers, to be sent in one line with a gate's cookies.
        self.trusted_cookie = "; ".join(cookies).encode(errors="surrogateescape")

    def new_handle(self) -> pycurl.Curl:
        curl = pycurl.Curl()
        curl.setopt(pycurl.PROTOCOLS, pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS)
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.PATH_AS_IS, True)
        curl.setopt(pycurl.NOPROXY, "")
        curl.setopt(pycurl.TCP_KEEPALIVE, True)
        curl.setopt(pycurl.BUFFERSIZE, 64 * 1024)
        curl.setopt(pycurl.TIMEOUT_MS, max(1, round(self._timeout * 1000)))
        curl.setopt(pycurl.CONNECTTIMEOUT, _CONNECT_SECONDS)
        curl.setopt(pycurl.RESOLVE, list(self._network.resolve))
        return curl

    def is_resolved_by_user(self, origin: str) -> bool:
        parts = urlsplit(origin)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        prefix = f"{parts.hostname}:{port}:"
        return any(entry.lower().startswith(prefix) for entry in self._network.resolve)

    def route(self, curl: pycurl.Curl, origin: str) -> str:
        """Set `curl` up for requests to `origin`, and return its proxy, if any."""
        if origin not in self._proxies:
            self._proxies[origin] = proxy_for(origin)
        proxy, secure = self._proxies[origin], origin.startswith("https:")
        curl.setopt(pycurl.PROXY, proxy.encode(errors="surrogateescape"))
        # Wait to learn whether one HTTP/2 connection will do before opening more.
        curl.setopt(pycurl.PIPEWAIT, secure)
        if secure or proxy.startswith("https:"):
            self._set_trust(curl)
        return proxy

    def _set_trust(self, curl: pycurl.Curl) -> None:
        if sys.platform == "win32":
            # There libcurl uses Schannel, which has the system's authorities and no CAPATH.
            curl.setopt(pycurl.SSL_OPTIONS, _REVOKE_BEST_EFFORT)
            if not (self._network.certificates or os.environ.get("SSL_CERT_FILE")):
                return
        else:
            curl.unsetopt(pycurl.CAPATH)
        bundle = bundle_path(self._network.certificates)
        curl.setopt(pycurl.CAINFO, bundle)
        curl.setopt(pycurl.PROXY_CAINFO, bundle)
