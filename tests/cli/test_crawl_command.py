import os
import pty
from contextlib import suppress

from tests.support.pages import articles


def test_json_is_alone_on_stdout_and_the_summary_moves_to_stderr(sitecomb, site):
    site.routes = articles(2)
    outcome = sitecomb.crawl("--json")
    assert (outcome.json["listed"], outcome.json["added"], outcome.json["removed"]) == (3, 3, 0)
    assert site.url("/sitemap.xml") in outcome.stderr
    assert "\x1b" not in outcome.text


def test_a_failure_is_json_too(sitecomb, dead_origin):
    outcome = sitecomb.crawl("--json", site=dead_origin, code=1)
    assert outcome.json == {"error": outcome.stderr.strip(), "exit_code": 1}


def test_build_takes_the_file_options(sitecomb):
    (sitecomb.folder / "urls.txt").write_text("https://example.test/a\nhttps://example.test/b\n")
    said = sitecomb.run("build", "urls.txt", "--output", sitecomb.output, "--format", "txt").stdout
    assert "https://example.test/sitemap.txt" in said
    assert len(sitecomb.lines("sitemap.txt")) == 2


def test_a_terminal_shows_live_progress(sitecomb, site):
    site.routes = articles(24, delay=0.4)
    sitecomb.env["TERM"] = "xterm"
    screen, terminal = pty.openpty()
    process = sitecomb.start_crawl(stderr=terminal)
    os.close(terminal)
    shown = b""
    # Linux ends a terminal's output with an error.
    with suppress(OSError):
        while data := os.read(screen, 4096):
            shown += data
    os.close(screen)
    assert "25 URLs listed" in sitecomb.finish(process).stdout
    assert b" queued, " in shown
    assert b"\x1b[2K" in shown
