"""Runs the real `sitecomb` command in a folder of its own, and reads what it publishes."""

import gzip
import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

_PROJECT = Path(__file__).resolve().parents[2]


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def text(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)


class Command:
    """`env` holds this command's additions to the test's environment; None removes a variable."""

    def __init__(self, folder, site):
        self.folder = folder
        self.site = site
        self.output = folder / "www"
        self.state = folder / "kept"
        self.env = {"PYTHONPATH": str(_PROJECT), "COLUMNS": "240"}
        # A made-up host such as http://example.test/ is served by `site`.
        self.env |= {"http_proxy": site.origin, "https_proxy": site.origin}
        self._processes = []

    def start(self, *args, **popen):
        """Start `sitecomb ARGS`. It is killed when the test ends."""
        env = {name: value for name, value in (os.environ | self.env).items() if value is not None}
        defaults = {
            "cwd": self.folder,
            "env": env,
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "start_new_session": True,
        }
        command = [sys.executable, "-m", "crawler", *map(str, args)]
        self._processes.append(subprocess.Popen(command, **defaults | popen))
        return self._processes[-1]

    def finish(self, process, code=0, timeout=120):
        """Wait for `process`. Require exit `code` (None for any) and no traceback."""
        stdout, stderr = process.communicate(timeout=timeout)
        outcome = Outcome(process.returncode, stdout or "", stderr or "")
        assert "Traceback" not in outcome.text, outcome.text
        assert code in (None, outcome.code), f"exit {outcome.code}, not {code}:\n{outcome.text}"
        return outcome

    def run(self, *args, code=0, **popen):
        return self.finish(self.start(*args, **popen), code)

    def start_crawl(self, *args, site=None, **popen):
        """Clears the site's log first, so that it shows this crawl alone."""
        self.site.visits.clear()
        places = ("--output", self.output, "--state", self.state)
        return self.start("crawl", site or self.site.origin, *places, *args, **popen)

    def crawl(self, *args, site=None, code=0, **popen):
        return self.finish(self.start_crawl(*args, site=site, **popen), code)

    def on_state(self, name, *args, code=0):
        """Run a command that reads what `crawl` kept: push, why, report."""
        return self.run(name, *args, "--state", self.state, code=code)

    def close(self):
        for process in self._processes:
            with process:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def files(self):
        """The bytes of everything published, by path within the output folder."""
        found = (file for file in sorted(self.output.rglob("*")) if file.is_file())
        return {file.relative_to(self.output).as_posix(): file.read_bytes() for file in found}

    def entries(self, folder=""):
        """Each `url` of the XML parts as {tag: text}. Keys are paths for `site`, else URLs."""
        entries = {}
        for part in sorted((self.output / folder).glob("sitemap*")):
            if re.fullmatch(r"sitemap(-\d+)?\.xml(\.gz)?", part.name):
                data = part.read_bytes()
                for url in etree.fromstring(
                    gzip.decompress(data) if part.suffix == ".gz" else data
                ):
                    entry = {etree.QName(tag).localname: tag.text for tag in url}
                    key = self._shorten(entry["loc"])
                    assert key not in entries, f"{key} is listed twice"
                    entries[key] = entry
        return entries

    def listed(self, folder=""):
        return set(self.entries(folder))

    def lines(self, name):
        """The URLs of a published txt file, shortened as in `entries`; none if it is absent."""
        text = self.files().get(name, b"").decode()
        return [self._shorten(line) for line in text.splitlines()]

    def _shorten(self, url):
        return url.removeprefix(self.site.origin) if url.startswith(self.site.url("/")) else url
