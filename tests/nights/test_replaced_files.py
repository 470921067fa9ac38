"""The dates of PDF and Office files, whose bodies are never read."""

from tests.support.pages import file, page


def test_a_file_is_dated_again_when_both_its_size_and_its_time_change(site, crawl):
    def night(size, day):
        headers = {"Last-Modified": f"{day} Feb 2026 04:00:00 GMT"}
        site.routes = {"/": page("/a.pdf"), "/a.pdf": file(b"%" * size, "application/pdf", headers)}
        summary = crawl(1, documents=True)
        return crawl.lastmods()["/a.pdf"], summary.changed

    assert night(100, "Mon, 02") == ("2026-02-02", 0)
    assert night(100, "Mon, 09") == ("2026-02-02", 0)
    assert night(101, "Mon, 09") == ("2026-02-02", 0)
    assert night(200, "Mon, 16") == ("2026-02-16", 1)
    assert night(200, "Mon, 16") == ("2026-02-16", 0)
    # An older file is put back.
    assert night(100, "Mon, 02") == ("2026-03-07", 1)
