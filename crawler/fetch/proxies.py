"""Which proxy the environment names for an origin.

libcurl could decide this alone, but the form of the request line depends on the answer.
"""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies_environment


def proxy_for(origin: str) -> str:
    """Empty for a direct connection."""
    named = getproxies_environment()
    scheme = origin.partition(":")[0]
    proxy = named.get(scheme) or named.get("all")
    if not proxy:
        return ""
    with suppress(ValueError):  # libcurl reports a malformed address
        parts = urlsplit(origin)
        host, port = parts.hostname or "", parts.port or (443 if scheme == "https" else 80)
        entries = named.get("no", "").lower().replace(",", " ").split()
        if any(_exempts(entry, host.rstrip("."), port) for entry in entries):
            return ""
    return proxy


def _exempts(entry: str, host: str, port: int) -> bool:
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry.strip("[]"), strict=False)
    name = entry.removesuffix(f":{port}").lstrip("*").strip(".[]")
    return entry == "*" or host == name or host.endswith("." + name)
