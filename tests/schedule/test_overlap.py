"""Runs that meet one another, or the kernel's out-of-memory killer."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from crawler.config.settings import SiteSettings
from crawler.schedule.child import Launcher
from crawler.schedule.lock import is_running, site_lock
from crawler.store.location import locate


def test_a_full_run_waits_for_a_quick_one_but_not_for_another_full_one(tmp_path):
    location, waiting = locate(str(tmp_path), "example.test"), Event()

    def full_run():
        with site_lock(location, lambda: waiting.set() or True) as taken:
            return taken

    with ThreadPoolExecutor() as pool:
        with site_lock(location):
            first = pool.submit(full_run)
            assert waiting.wait(60)
            assert not full_run()
            with site_lock(location) as another_quick_run:
                assert not another_quick_run
        assert first.result()
    assert not is_running(location)


def test_a_killed_run_fails_even_if_the_service_then_stops(tmp_path, monkeypatch, dead_origin):
    launcher, wait = Launcher(["job"], tmp_path), Launcher._wait

    def killed_for_memory(self, child):
        os.kill(child.pid, signal.SIGKILL)
        self.stop.set()
        return wait(self, child)

    monkeypatch.setattr(Launcher, "_wait", killed_for_memory)
    outcome = launcher.run(SiteSettings(site=dead_origin))
    assert "lack of memory" in outcome.problems["crawl"]
