"""From libcurl's error to a `TransportError`, and from a `TransportError` to advice."""

import re

import pycurl

from crawler.fetch.messages import Response, TransportError
from crawler.i18n import N_, _

_TRANSPORT_ERRORS = {
    pycurl.E_UNSUPPORTED_PROTOCOL: TransportError.REFUSED,
    8: TransportError.MALFORMED,  # CURLE_WEIRD_SERVER_REPLY
    100: TransportError.MALFORMED,  # CURLE_TOO_LARGE: the headers are
    pycurl.E_URL_MALFORMAT: TransportError.DNS,
    pycurl.E_COULDNT_RESOLVE_HOST: TransportError.DNS,
    pycurl.E_COULDNT_RESOLVE_PROXY: TransportError.PROXY,
    pycurl.E_COULDNT_CONNECT: TransportError.REFUSED,
    pycurl.E_OPERATION_TIMEDOUT: TransportError.TIMEOUT,
    pycurl.E_PEER_FAILED_VERIFICATION: TransportError.CERTIFICATE,
    pycurl.E_SSL_CACERT_BADFILE: TransportError.CERTIFICATE,
    pycurl.E_SSL_CONNECT_ERROR: TransportError.TLS,
    pycurl.E_SSL_CIPHER: TransportError.TLS,
    97: TransportError.PROXY,  # CURLE_PROXY: the SOCKS handshake failed
}

_ADVICE = {
    TransportError.DNS: N_(
        "Cannot find the host of {url} ({detail}). Check its spelling and this machine's DNS, "
        "or give its address with --resolve."
    ),
    TransportError.REFUSED: N_(
        "Cannot connect to {url} ({detail}). Check that the web server is running on that port "
        "and that no firewall blocks this machine."
    ),
    TransportError.CERTIFICATE: N_(
        "The certificate of {url} cannot be trusted ({detail}). Renew it and serve its full "
        "chain, or name your own authority with --ca-file."
    ),
    TransportError.TLS: N_(
        "Cannot set up TLS with {url} ({detail}). Check that this port speaks HTTPS with TLS 1.2 "
        "or newer, or use an http:// address."
    ),
    TransportError.RENEGOTIATION: N_(
        "The TLS of {url} lacks secure renegotiation ({detail}). Browsers overlook that, but "
        "OpenSSL refuses it. Turn it on in the server, load balancer or firewall that holds the "
        "certificate, or go past that device with --resolve."
    ),
    TransportError.MALFORMED: N_(
        "The headers from {url} are not valid HTTP ({detail}). Browsers overlook that, but other "
        "programs do not. Correct the line in the server's settings or the site's code."
    ),
    TransportError.PRIVATE: N_(
        "{url} redirects to a private address ({detail}), which is never requested for a public "
        "site. Serve the file from the site itself."
    ),
    TransportError.PROXY: N_(
        "The proxy did not pass on the request for {url} ({detail}). Check http_proxy and "
        "https_proxy, or add the host to no_proxy."
    ),
    TransportError.TIMEOUT: N_(
        "{url} did not answer in time ({detail}). Check that the server is up and that no "
        "firewall blocks this machine, or raise --timeout."
    ),
    TransportError.CUT: N_(
        "The answer from {url} broke off ({detail}). Check the server's error log, and that no "
        "firewall drops this machine's requests."
    ),
    TransportError.TOO_LARGE: N_(
        "{url} is too large to read ({detail}). Make it smaller, or leave it out with --exclude."
    ),
    TransportError.BROWSER: N_(
        "The browser could not render {url} ({detail}). Check that the page loads in Chromium, "
        "or raise --timeout."
    ),
}


def classify(
    curl: pycurl.Curl, code: int, message: str, proxied: bool
) -> tuple[TransportError, str]:
    """The error and its detail. libcurl's words about a proxy can quote its password."""
    transport_error = _TRANSPORT_ERRORS.get(code, TransportError.CUT)
    if "legacy renegotiation" in message:
        return TransportError.RENEGOTIATION, "RFC 5746"
    if proxied:
        if (tunnel := curl.getinfo(pycurl.HTTP_CONNECTCODE)) >= 300:
            return TransportError.PROXY, f"HTTP {tunnel}"
        if transport_error in (TransportError.PROXY, TransportError.REFUSED):
            is_unreachable = code == pycurl.E_COULDNT_CONNECT
            return TransportError.PROXY, _("no connection") if is_unreachable else _("unusable")
    return transport_error, re.sub(r"[^ -~]", "?", message)[:160] or _("incomplete answer")


def explain(response: Response, url: str) -> str:
    """Why `response` is no use, and what to do about it."""
    if response.transport_error is None:
        message = _("{url} answered with status {status}. Check that it opens in a browser.")
        return message.format(url=url, status=response.status)
    return _(_ADVICE[response.transport_error]).format(
        url=url, detail=response.detail or response.transport_error.value
    )
