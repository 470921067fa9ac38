"""SIGKILL at random moments, and a full disk. SITECOMB_TEST_KILLS=50 gives the long proof."""

import os
import random
import shutil
import signal
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress

import pytest

from crawler.errors import SitecombError
from tests.support.command import Command
from tests.support.pages import articles, page

KILLS = int(os.environ.get("SITECOMB_TEST_KILLS", "6"))
OPTIONS = ("--format", "both", "--max-urls-per-file", 10)


def edition(number):
    """The second moves every part along, and drops, adds and redates pages."""
    routes = articles(150 + 20 * number, delay=0.02)
    dated = '<meta property="article:modified_time" content="2025-0{}-01">'.format
    routes |= {f"/post/{n}": page(head=dated(number + 1)) for n in range(0, 150, 7)}
    return routes | dict.fromkeys(["/post/1", "/post/10"][: 2 * number], page(status=404))


@contextmanager
def reading(folder):
    """Collects every version of every file that a web server could have sent meanwhile."""
    seen, done = set(), threading.Event()

    def read():
        while not done.wait(0.005):
            for path in folder.glob("[!.]*"):
                with suppress(FileNotFoundError):
                    seen.add((path.name, path.read_bytes()))

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield seen
    finally:
        done.set()
        reader.join()


def kill(command, dice, while_publishing):
    """Tell whether the run was still alive."""

    def marks():
        return command.output.stat().st_mtime_ns if command.output.exists() else None

    process = command.start_crawl(*OPTIONS)
    command.site.wait_for_visits(1)
    if while_publishing:
        untouched = marks()
        while process.poll() is None and marks() == untouched:
            time.sleep(0.001)
    time.sleep(dice.uniform(0, 0.06 if while_publishing else 0.6))
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    return command.finish(process, code=None).code == -signal.SIGKILL


def test_killed_runs_end_with_the_files_of_unbroken_ones(site, sitecomb, tmp_path):
    expected = []
    with closing(Command(tmp_path, site)) as unbroken:
        for number in (0, 1):
            site.routes = edition(number)
            unbroken.crawl(*OPTIONS)
            expected.append(unbroken.files())
    dice, kills = random.Random(1), 0
    with reading(sitecomb.output) as seen:
        while kills < KILLS:
            for number in (0, 1):
                site.routes = edition(number)
                kills += sum(kill(sitecomb, dice, late) for late in (False, False, True))
                sitecomb.crawl(*OPTIONS)
                assert sitecomb.files() == expected[number]
            shutil.rmtree(sitecomb.output)
            shutil.rmtree(sitecomb.state)
    assert seen
    assert seen <= expected[0].items() | expected[1].items()


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a tmpfs needs root")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.mark.parametrize("place", ["output", "state"])
def test_full_disk(site, crawl, small_disk, tmp_path_factory, place):
    options = {"format": "both", "max_urls_per_file": 100}
    unbroken = type(crawl)(tmp_path_factory.mktemp("unbroken"), site, crawl.clock)
    setattr(crawl, place, small_disk / place)
    expected = []
    for number in (0, 1):
        site.routes = edition(number)
        unbroken(concurrency=32, **options)
        expected.append(unbroken.files())
    site.routes = edition(0)
    crawl(concurrency=32, **options)
    site.routes, ballast = edition(1), small_disk / "ballast"
    failures = 0
    # With more room each time, the run fails at a later write.
    for room in (0, *(8192 << step for step in range(10))):
        ballast.write_bytes(b"")
        ballast.write_bytes(bytes(max(0, shutil.disk_usage(small_disk).free - room)))
        try:
            crawl(concurrency=32, **options)
            break
        except SitecombError as error:
            failures += 1
            assert f"--{place}" in str(error)
            assert crawl.files().items() <= expected[0].items() | expected[1].items()
            assert crawl.files().keys() >= expected[0].keys()
    assert failures > 1
    assert crawl.files() == expected[1]
