"""What only Windows uses, as far as any system can run it."""

import asyncio
import io
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from crawler import disk
from crawler.cli import output
from crawler.engine.windows_loop import WindowsLoop
from tests.support.pages import page


def test_the_loop_talks_to_a_child():
    data = bytes(range(256)) * 4096
    code = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.exit(3)"

    async def echo():
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-c", code, stdin=PIPE, stdout=PIPE
        )
        return (await child.communicate(data))[0], child.returncode

    with asyncio.Runner(loop_factory=WindowsLoop) as runner:
        assert runner.run(echo()) == (data, 3)


def test_the_loop_crawls_and_renders(crawl, site, monkeypatch):
    pytest.importorskip("scrapy_playwright")
    loop = "crawler.engine.windows_loop.WindowsLoop"
    monkeypatch.setattr("crawler.settings.ASYNCIO_EVENT_LOOP", loop)
    script = "<script>document.body.innerHTML += '<a href=/' + 'made>Made</a>'</script>"
    site.routes = {"/": page(body=script), "/made": page()}
    crawl(render_only=["/"])
    assert crawl.listed() == {"/", "/made"}


@pytest.mark.parametrize(("refusals", "left"), [(2, "new"), (9, "old")])
def test_a_file_that_is_open_is_waited_for_but_not_for_ever(tmp_path, monkeypatch, refusals, left):
    replace, errors = Path.replace, [PermissionError()] * refusals

    def refusing(source, target):
        if errors:
            raise errors.pop()
        return replace(source, target)

    monkeypatch.setattr(disk, "_TRIES_WHILE_OPEN", 3)
    monkeypatch.setattr(Path, "replace", refusing)
    for name in ("old", "new"):
        (tmp_path / name).write_text(name)
    try:
        disk.replace(tmp_path / "new", tmp_path / "old")
    except PermissionError:
        assert left == "old"
    assert (tmp_path / "old").read_text() == left


@pytest.mark.parametrize(("code_page", "written_as"), [("cp936", "gbk"), ("cp1252", "utf-8")])
def test_redirected_output_can_hold_chinese(monkeypatch, code_page, written_as):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stderr", stream := io.TextIOWrapper(io.BytesIO(), code_page))
        output.set_up(as_json=False)
        output.say("普通收录")
    assert stream.buffer.getvalue().decode(written_as).strip() == "普通收录"
