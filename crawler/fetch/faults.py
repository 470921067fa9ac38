"""From libcurl's error to a `Fault`, and from a `Fault` to advice."""

import re

import pycurl

from crawler.fetch.messages import Fault, Reply
from crawler.i18n import N_, _

_FAULTS = {
    pycurl.E_UNSUPPORTED_PROTOCOL: Fault.REFUSED,
    pycurl.E_URL_MALFORMAT: Fault.DNS,
    pycurl.E_COULDNT_RESOLVE_HOST: Fault.DNS,
    pycurl.E_COULDNT_RESOLVE_PROXY: Fault.PROXY,
    pycurl.E_COULDNT_CONNECT: Fault.REFUSED,
    pycurl.E_OPERATION_TIMEDOUT: Fault.TIMEOUT,
    pycurl.E_PEER_FAILED_VERIFICATION: Fault.CERTIFICATE,
    pycurl.E_SSL_CACERT_BADFILE: Fault.CERTIFICATE,
    pycurl.E_SSL_CONNECT_ERROR: Fault.TLS,
    pycurl.E_SSL_CIPHER: Fault.TLS,
    97: Fault.PROXY,  # CURLE_PROXY: the SOCKS handshake failed
}

_ADVICE = {
    Fault.DNS: N_(
        "Cannot find the host of {url} ({detail}). Check its spelling and this machine's DNS, "
        "or give its address with --resolve."
    ),
    Fault.REFUSED: N_(
        "Cannot connect to {url} ({detail}). Check that the web server is running on that port "
        "and that no firewall blocks this machine."
    ),
    Fault.CERTIFICATE: N_(
        "The certificate of {url} cannot be trusted ({detail}). Renew it and serve its full "
        "chain, or name your own authority with --ca-file."
    ),
    Fault.TLS: N_(
        "Cannot set up TLS with {url} ({detail}). Check that this port speaks HTTPS with TLS 1.2 "
        "or newer, or use an http:// address."
    ),
    Fault.PROXY: N_(
        "The proxy did not pass on the request for {url} ({detail}). Check http_proxy and "
        "https_proxy, or add the host to no_proxy."
    ),
    Fault.TIMEOUT: N_(
        "{url} did not answer in time ({detail}). Check that the server is up and that no "
        "firewall blocks this machine, or raise --timeout."
    ),
    Fault.CUT: N_(
        "The answer from {url} broke off ({detail}). Check the server's error log, and that no "
        "firewall drops this machine's requests."
    ),
    Fault.TOO_LARGE: N_(
        "{url} is too large to read ({detail}). Make it smaller, or leave it out with --exclude."
    ),
    Fault.BROWSER: N_(
        "The browser could not render {url} ({detail}). Check that the page loads in Chromium, "
        "or raise --timeout."
    ),
}


def classify(curl: pycurl.Curl, code: int, message: str, proxied: bool) -> tuple[Fault, str]:
    """The fault and its detail. libcurl's words about a proxy can quote its password."""
    fault = _FAULTS.get(code, Fault.CUT)
    if proxied:
        if (tunnel := curl.getinfo(pycurl.HTTP_CONNECTCODE)) >= 300:
            return Fault.PROXY, f"HTTP {tunnel}"
        if fault in (Fault.PROXY, Fault.REFUSED):
            is_unreachable = code == pycurl.E_COULDNT_CONNECT
            return Fault.PROXY, _("no connection") if is_unreachable else _("unusable")
    return fault, re.sub(r"[^ -~]", "?", message)[:160] or _("incomplete answer")


def explain(reply: Reply, url: str) -> str:
    """Why `reply` is no use, and what to do about it."""
    if reply.fault is None:
        message = _("{url} answered with status {status}. Check that it opens in a browser.")
        return message.format(url=url, status=reply.status)
    return _(_ADVICE[reply.fault]).format(url=url, detail=reply.detail or reply.fault.value)
