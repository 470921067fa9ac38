"""A real nginx on loopback, with certificates from a test authority."""

import os
import shutil
import socket
import subprocess
import time

import pytest
import trustme

from tests.support.site import closed_port

_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections 2048; }}
http {{
    types {{ text/html html; text/plain txt; text/xml xml; text/css css; text/javascript js; }}
    default_type application/octet-stream;
    log_format brief '$server_protocol $connection $status $request_uri';
    access_log access.log brief;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port};
        listen 127.0.0.1:{tls_port} ssl {http2};
        ssl_certificate server.pem;
        ssl_certificate_key server.pem;
        absolute_redirect off;
        root "{root}";
        {directives}
    }}
}}
"""


class Nginx:
    """Serves `root` at `origin` and `tls_origin`. `directives` go into the server block.

    The certificate is for `names`, signed by the authority in `ca_file`; `certificate` holds more
    arguments for trustme's `issue_cert`, such as `not_after`.
    """

    def __init__(
        self, folder, *, root=None, directives="", http2=True, names=("127.0.0.1",), **certificate
    ):
        program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if program is None:
            pytest.skip("nginx is not installed")
        self.folder = folder
        self.root = root or folder / "root"
        self.root.mkdir(exist_ok=True)
        self.ca_file = folder / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        issued = authority.issue_cert(*names, **certificate)
        issued.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        with closed_port() as self.port, closed_port() as self.tls_port:
            self.origin = f"http://127.0.0.1:{self.port}"
            self.tls_origin = f"https://127.0.0.1:{self.tls_port}"
        settings = vars(self) | {"directives": directives, "http2": "http2" if http2 else ""}
        (folder / "nginx.conf").write_text(_CONFIG.format_map(settings))
        with (folder / "error.log").open("w") as log:
            self._process = subprocess.Popen(
                [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], stderr=log
            )
        self._wait_until_listening()

    def _wait_until_listening(self):
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.tls_port)) == 0:
                    return
            time.sleep(0.01)
        pytest.fail((self.folder / "error.log").read_text())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def log(self):
        """(protocol, connection, status, target) of each request. Complete only after `stop`."""
        lines = (self.folder / "access.log").read_text().splitlines()
        return [tuple(line.split(" ", 3)) for line in lines]
