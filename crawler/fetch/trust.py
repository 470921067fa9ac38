"""The certificate authorities to trust: the system's, Mozilla's and the user's."""

import atexit
import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from crawler.errors import UsageError
from crawler.i18n import _

# The libcurl in a wheel knows only the place that its build machine had.
_SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",  # Debian, Alpine, Arch
    "/etc/pki/tls/certs/ca-bundle.crt",  # Red Hat and its relatives
    "/etc/ssl/ca-bundle.pem",  # SUSE
    "/etc/ssl/cert.pem",  # macOS, BSD
)
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")


def read_certificates(file: Path) -> bytes:
    import ssl

    try:
        pem = b"\n".join(_PEM.findall(file.expanduser().read_bytes()))
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem.decode())
    except (ssl.SSLError, ValueError):
        message = _(
            "{file} holds no usable certificate. Give --ca-file a PEM file, "
            "the kind with -----BEGIN CERTIFICATE----- in it."
        )
        raise UsageError(message.format(file=file)) from None
    except OSError as error:
        message = _("Cannot read {file} ({error}). Check the path given to --ca-file.")
        raise UsageError(message.format(file=file, error=error.strerror)) from None
    return pem


def bundle_path(extra: bytes) -> str:
    """One file with every authority: from any other source, each connection parses them anew."""
    return _bundle(extra, os.environ.get("SSL_CERT_FILE", ""))


@cache
def _bundle(extra: bytes, named_file: str) -> str:
    import certifi

    found = _PEM.findall(extra)
    for file in (named_file, *_SYSTEM_BUNDLES, certifi.where()):
        with suppress(OSError):
            found += _PEM.findall(Path(file).read_bytes())
    pem = b"\n".join(dict.fromkeys(found)) + b"\n"
    if sys.platform == "linux" and hasattr(os, "memfd_create"):
        # Held in memory, so that a killed process leaves no file behind.
        path = Path(f"/proc/self/fd/{os.memfd_create('authorities')}")
    else:
        from tempfile import mkstemp

        descriptor, name = mkstemp(".pem", "sitecomb-")
        os.close(descriptor)
        path = Path(name)
        atexit.register(path.unlink, missing_ok=True)
    path.write_bytes(pem)
    return str(path)
