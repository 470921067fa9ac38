import errno
import gzip
import hashlib
import itertools
import os
import resource
import shutil
import signal
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from crawler.config.options import FileOptions
from crawler.errors import SitecombError
from crawler.exporters.entry import Entry, Sitemap
from crawler.exporters.files import write_files
from crawler.exporters.places import place

MAIN, MOBILE = "https://shop.test", "https://m.shop.test"


@dataclass
class Folder:
    output: Path
    state: Path

    def publish(self, count, *, tag="a", hosts=(MAIN,), dead=(), keys=(), source=None, **values):
        main = values.pop("main", MAIN)
        hosts = [main if host == MAIN else host for host in hosts]
        options = FileOptions(**{"max_urls_per_file": 2, **values})
        sitemaps = (
            Sitemap(
                profile,
                origin,
                *place(options, profile, origin, main),
                (Entry(f"{origin}/{tag}{n}") for n in range(count)),
                dead,
            )
            for profile in options.profiles
            for origin in hosts
        )
        extra = {f"{key}.txt": key.encode() for key in keys}
        return write_files(
            sitemaps, options, self.output, self.state, extra_files=extra, source=source
        )

    def put(self, name, content):
        self.output.mkdir(exist_ok=True)
        (self.output / name).write_bytes(content)

    def files(self):
        found = (path for path in self.output.rglob("*") if path.is_file())
        return {path.relative_to(self.output).as_posix(): path.read_bytes() for path in found}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "public", tmp_path / "state")


def names(result, flag):
    return [Path(file.path).name for file in result.files if getattr(file, flag)]


def saved(result):
    return [Path(copy).read_bytes() for copy in result.saved]


def test_the_result_describes_the_files(folder):
    result = folder.publish(3, dead=[MAIN + "/x"], keys=["key-0001"], format="both")
    assert [(file.url, file.kind, file.urls) for file in result.files] == [
        (MAIN + "/sitemap.xml", "part", 2),
        (MAIN + "/sitemap-2.xml", "part", 1),
        (MAIN + "/sitemap.txt", "part", 2),
        (MAIN + "/sitemap-2.txt", "part", 1),
        (MAIN + "/sitemap-index.xml", "index", 2),
        (MAIN + "/dead-links.txt", "dead", 1),
        (MAIN + "/key-0001.txt", "key", 0),
    ]
    assert len(folder.files()) == len(result.files)
    for file in result.files:
        data = Path(file.path).read_bytes()
        assert (file.size, file.sha256) == (len(data), hashlib.sha256(data).hexdigest())
        assert (file.profile, file.host) == ("baidu", "shop.test")


def test_only_what_differs_is_touched(folder):
    assert names(folder.publish(3), "new") == ["sitemap.xml", "sitemap-2.xml", "sitemap-index.xml"]
    before = (folder.output / "sitemap.xml").stat()
    result = folder.publish(5)
    after = (folder.output / "sitemap.xml").stat()
    assert (after.st_ino, after.st_ctime_ns) == (before.st_ino, before.st_ctime_ns)
    assert names(result, "new") == ["sitemap-3.xml"]
    assert names(result, "changed") == ["sitemap-2.xml", "sitemap-3.xml", "sitemap-index.xml"]
    assert not result.saved


def test_stale_files_and_their_folders_go(folder):
    folder.publish(5, hosts=[MAIN, MOBILE], dead=[MAIN + "/x"], profile="both")
    assert "m.shop.test/google/sitemap-3.xml" in folder.files()
    result = folder.publish(1)
    assert [path.name for path in folder.output.iterdir()] == ["sitemap.xml"]
    assert [file.urls for file in result.files] == [1]


def test_without_the_record_our_surplus_parts_are_saved_and_removed(folder):
    folder.publish(5)
    before = folder.files()
    folder.put("sitemap-4.xml", b"another tool's")
    shutil.rmtree(folder.state)
    result = folder.publish(2)
    assert set(folder.files()) == {"sitemap.xml", "sitemap-4.xml"}
    del before["sitemap.xml"]
    assert sorted(saved(result)) == sorted(before.values())


def test_gzip_is_for_google_and_repeatable(folder):
    folder.publish(3, profile="both", gzip=True)
    files = folder.files()
    assert gzip.decompress(files["google/sitemap-2.xml.gz"]) == files["sitemap-2.xml"]
    assert files["google/sitemap.xml.gz"][4:8] == bytes(4)
    assert b"https://shop.test/google/sitemap-2.xml.gz" in files["google/sitemap-index.xml"]
    assert not names(folder.publish(3, profile="both", gzip=True), "changed")


def test_the_web_server_can_read_everything(folder):
    folder.output /= "maps"
    umask = os.umask(0o077)
    try:
        folder.publish(1, hosts=[MOBILE], profile="both")
    finally:
        assert os.umask(umask) == 0o077
    for path in [folder.output.parent, *folder.output.parent.rglob("*")]:
        assert path.stat().st_mode & 0o777 == (0o755 if path.is_dir() else 0o644)


def test_other_peoples_files_are_saved_or_left(folder):
    folder.put("sitemap.xml", b"first")
    folder.put("sitemap-7.xml", b"theirs")
    first = folder.publish(3)
    folder.put("sitemap.xml", b"second")
    folder.put("sitemap-2.xml", b"edited")
    second = folder.publish(1)
    assert (saved(first), saved(second)) == ([b"first"], [b"second"])
    assert not folder.publish(2).saved
    files = folder.files()
    assert b"/a1" in files.pop("sitemap.xml")
    assert files == {"sitemap-2.xml": b"edited", "sitemap-7.xml": b"theirs"}


def test_an_equal_file_does_not_become_ours(folder):
    folder.put("sitemap.txt", b"https://shop.test/a0\n")
    assert not folder.publish(1, format="txt").saved
    folder.publish(1)
    assert set(folder.files()) == {"sitemap.txt", "sitemap.xml"}


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_replaced_and_its_target_left(folder, tmp_path, exists):
    target = tmp_path / "elsewhere"
    if exists:
        target.write_bytes(b"theirs")
    folder.output.mkdir()
    (folder.output / "sitemap.xml").symlink_to("../elsewhere")
    (copy,) = folder.publish(1).saved
    assert not (folder.output / "sitemap.xml").is_symlink()
    assert Path(copy).resolve() == target
    assert target.read_bytes() == b"theirs" if exists else not target.exists()


def test_linked_folders_are_followed(folder, tmp_path):
    (tmp_path / "mobile").mkdir()
    folder.output.mkdir()
    (folder.output / "m.shop.test").symlink_to(tmp_path / "mobile")
    (tmp_path / "alias").symlink_to(folder.output)
    folder.publish(1, hosts=[MAIN, MOBILE])
    assert (tmp_path / "mobile/sitemap.xml").is_file()
    assert not replace(folder, output=tmp_path / "alias").publish(2).saved
    assert not any((tmp_path / "mobile").iterdir())
    assert (folder.output / "m.shop.test").is_symlink()


def test_a_folder_in_the_way_changes_nothing(folder):
    folder.publish(1)
    (folder.output / "sitemap-2.xml").mkdir()
    before = folder.files()
    with pytest.raises(SitecombError, match="in the way"):
        folder.publish(3)
    assert folder.files() == before


def test_a_host_named_like_the_google_folder_is_refused(folder):
    with pytest.raises(SitecombError, match="Two hosts"):
        folder.publish(1, hosts=[MAIN, "https://google"], profile="both")
    assert not any(folder.output.iterdir())


def test_a_folder_that_cannot_be_made_does_not_block_later_runs(folder):
    with pytest.raises(SitecombError, match="Cannot write"):
        folder.publish(1, hosts=[MAIN, "https://" + "a" * 300])
    folder.publish(1)
    assert set(folder.files()) == {"sitemap.xml"}


def test_a_key_stays_until_there_is_another(folder):
    folder.publish(1, keys=["key-0001"])
    folder.publish(2)
    assert folder.files()["key-0001.txt"] == b"key-0001"
    folder.publish(2, keys=["key-0002"])
    assert set(folder.files()) == {"sitemap.xml", "key-0002.txt"}


@pytest.mark.parametrize("other", ["site", "build"])
def test_two_writers_lose_nothing(folder, tmp_path, other):
    folder.publish(3, dead=[MAIN + "/x"])
    before = folder.files()
    if other == "site":
        result = replace(folder, state=tmp_path / "other").publish(1, main="https://other.test")
    else:
        result = folder.publish(1, tag="b", source=tmp_path / "urls.txt")
    assert saved(result) == [before.pop("sitemap.xml")]
    assert before.items() < folder.files().items()


def test_each_output_folder_has_its_own_record(folder, tmp_path):
    folder.publish(3)
    assert names(replace(folder, output=tmp_path / "trial").publish(1), "new") == ["sitemap.xml"]
    assert not folder.publish(1).saved
    assert set(folder.files()) == {"sitemap.xml"}


@pytest.mark.parametrize(("text", "said"), [("{", "damaged"), ('{"version": 99}', "Upgrade")])
def test_an_unreadable_record_is_named(folder, text, said):
    folder.publish(1)
    next(folder.state.rglob("*.json")).write_text(text)
    with pytest.raises(SitecombError, match=said):
        folder.publish(2)


def test_a_write_that_the_system_refuses_changes_nothing(folder):
    folder.publish(3)
    before = folder.files()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(SitecombError, match=os.strerror(errno.EFBIG)):
            folder.publish(2_000, format="both", max_urls_per_file=50_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert folder.files() == before


def stopped_at(step, stop, action):
    """Run `action` in a child, which calls `stop` before its `step`th use of the file system."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, 1, -signal.SIGKILL)
        return status
    steps = itertools.count(1)

    def hook(event, args):
        writes = event == "open" and args[2] & os.O_CREAT
        if (writes or event in ("os.rename", "os.remove", "os.chmod")) and next(steps) == step:
            stop()

    status = 2
    try:
        sys.addaudithook(hook)
        action()
        status = 0
    except SitecombError:
        status = 1
    finally:
        os._exit(status)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("stop", [kill, fill_disk])
def test_stopping_at_any_step_loses_nothing(tmp_path, stop):
    def prepared(name):
        folder = Folder(tmp_path / name / "public", tmp_path / name / "state")
        folder.publish(1, hosts=[MAIN, MOBILE], dead=[MAIN + "/x"])
        folder.put("sitemap-2.xml", b"theirs")
        return folder

    unbroken = prepared("unbroken")
    old = unbroken.files()
    unbroken.publish(3, tag="b")
    new = unbroken.files()
    unbroken.publish(4, tag="c")

    for step in itertools.count(1):
        folder = prepared(str(step))
        if not stopped_at(step, stop, lambda folder=folder: folder.publish(3, tag="b")):
            break
        seen = {name: data for name, data in folder.files().items() if name[0] != "."}
        assert all(data in (old.get(name), new.get(name)) for name, data in seen.items())
        assert "sitemap-index.xml" not in seen or new.items() <= seen.items()

        result = folder.publish(4, tag="c")
        assert folder.files() == unbroken.files()
        assert not (folder.output / "m.shop.test").exists()
        assert names(result, "new") == ["sitemap-2.xml", "sitemap-index.xml"]
        assert saved(result) == [b"theirs"]
    assert step > 15


def test_each_host_gets_the_key_file(folder):
    published = folder.publish(1, hosts=(MAIN, MOBILE), keys=["abcd1234"], profile="both")
    keys = [file.url for file in published.files if file.kind == "key"]
    assert keys == [f"{MAIN}/abcd1234.txt", f"{MOBILE}/abcd1234.txt"]
