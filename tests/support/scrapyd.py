"""A real Scrapyd node on loopback, set up as docs/scaling.md says."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from base64 import b64encode
from contextlib import closing, suppress
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.postgres import missing
from tests.support.site import closed_port

_PROJECT = Path(__file__).resolve().parents[2]
_CONFIG = """
[settings]
sitecomb = crawler.settings

[scrapyd]
bind_address = 127.0.0.1
http_port = {port}
username = coordinator
password = {password}
poll_interval = 0.1
"""


class ScrapydNode:
    password = "node-s3cret"

    def __init__(self, folder, **variables):
        if not find_spec("scrapyd"):
            missing("Scrapyd")
        self.folder = folder
        with closed_port() as self.port:
            self.address = f"http://coordinator:{self.password}@127.0.0.1:{self.port}"
        (folder / "scrapy.cfg").write_text(_CONFIG.format(port=self.port, password=self.password))
        own = {"PYTHONPATH": str(_PROJECT), "XDG_STATE_HOME": str(folder / "xdg")}
        with (folder / "scrapyd.log").open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "scrapyd", "--pidfile="],
                cwd=folder,
                env=os.environ | own | variables,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def is_up(self):
        return self._process.poll() is None

    def wait_until_listening(self):
        while self.is_up:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        pytest.fail(self.logs())

    def kill(self):
        """Scrapyd and its jobs at once, as when the machine dies."""
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def jobs(self, *states):
        login = b64encode(f"coordinator:{self.password}".encode()).decode()
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", "/listjobs.json", headers={"Authorization": f"Basic {login}"})
            answer = json.load(connection.getresponse())
        return [job for state in states or ("running", "finished") for job in answer[state]]

    def logs(self):
        """Scrapyd's own, which shows each job's arguments, and those of the jobs."""
        return "".join(file.read_text() for file in self.folder.rglob("*.log"))
