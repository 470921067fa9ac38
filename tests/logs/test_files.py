import gzip
import random
import tracemalloc

import pytest

from crawler.store import visits


def some_lines(logs, count=40):
    statuses = (200, 304, 404, 500, 301)
    return [logs.line(f"/a/{n % 7}.html", statuses[n % 5], ago=900 - n // 2) for n in range(count)]


def test_only_what_is_new_is_read(logs):
    assert logs.read(*some_lines(logs)).visits == 40
    assert (logs.read().visits, logs.reading.lines) == (40, 0)
    assert (logs.read(logs.line("/")).visits, logs.reading.lines) == (41, 1)


def test_rotation_by_renaming_then_gzip(logs):
    logs.read(*some_lines(logs))
    logs.append(logs.line("/", ago=50))
    old = logs.file.rename(logs.folder / "access.log.1")
    assert (logs.read(logs.line("/", ago=40)).visits, logs.reading.lines) == (42, 2)
    (logs.folder / "access.log.2.gz").write_bytes(gzip.compress(old.read_bytes()))
    old.unlink()
    assert (logs.read().visits, logs.reading.lines, logs.reading.files) == (42, 0, 2)


@pytest.mark.parametrize("hole", [0, 300_000])
def test_rotation_by_copytruncate_to_a_longer_file(logs, hole):
    logs.read(*some_lines(logs, 4))
    logs.file.write_bytes(bytes(hole))
    assert logs.read(*(logs.line("/", ago=n) for n in range(9))).visits == 13
    assert logs.reading.bad_lines == 0


def test_a_file_that_only_begins_alike_is_read_whole(logs):
    lines = some_lines(logs)
    logs.read(*lines[:10])
    logs.file.unlink()
    assert logs.read(lines[0], *lines[10:]).visits == 40


def test_the_state_is_the_same_however_the_lines_are_cut_ordered_or_repeated(logs):
    lines = some_lines(logs)
    logs.read(*lines)
    expected = logs.table("spider_urls"), logs.table("spider_totals")
    with logs.nightly.store() as db:
        for table in ("spider_urls", "spider_totals", "spider_visits", "log_bookmarks"):
            db.execute(f"DELETE FROM {table}")
    chance = random.Random(1)
    for part in [*(chance.sample(lines, 9) for _ in range(6)), lines[::-1], lines + lines]:
        logs.file.write_bytes(gzip.compress("".join(part).replace("\n", "\r\n").encode()))
        logs.read()
    assert (logs.table("spider_urls"), logs.table("spider_totals")) == expected


def test_equal_lines_in_one_second_are_several_visits_even_across_readings(logs):
    line = logs.line("/")
    assert logs.read(line, line).visits == 2
    assert logs.read(line).visits == 3
    logs.file.write_text(logs.line("/", agent="Firefox") + line * 3)
    assert logs.read().visits == 3


def test_a_half_written_line_counts_once_it_is_whole(logs):
    line = logs.line("/a/1.html")
    for done, piece in [(0, line[:5]), (0, line[5:-9]), (1, line[-9:-1]), (1, "\n")]:
        assert logs.read(piece).visits == done
        assert (logs.reading.bad_lines, logs.reading.errors) == (0, [])


def test_iis_goes_on_without_its_header_and_logs_paths_unescaped(uncrawled):
    logs = uncrawled
    logs.serve("/%e4%b8%ad.html", "/%CE%C4.html")
    logs.crawl()
    row = "2026-02-28 12:00:00 192.0.2.7 {} Baiduspider 200\r\n".format
    fields = "\ufeff#Fields: date time c-ip cs-uri-stem cs(User-Agent) sc-status\r\n"
    assert logs.read(fields, row("/中.html")).fetched == 1
    assert (logs.read(row("/文.html")).fetched, logs.reading.lines) == (2, 1)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_copy_as_an_editor_saves_it(logs, encoding, newline):
    for count in (3, 3, 5):
        logs.file.write_text(logs.line("/") * count, encoding, newline=newline)
        assert logs.read().visits == count


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"2026/01/01 12:00:00 [error] 7#7: open() failed\n", "no known log format"),
        (b'{"agent": "Baiduspider"}', "no known log format"),
        (random.Random(1).randbytes(50_000), "no known log format"),
        (b'192.0.2.7 - - [01/Jan/2026:20:00:00 +0800] "GET / HTTP/1.1" 200 5\n', "user agent"),
        (
            b"#Fields: date time c-ip cs-uri-stem sc-status\n2026-01-01 1:00 ::1 / 200\n",
            "user agent",
        ),
        (gzip.compress(b"x" * 999)[:-9], "damaged"),
    ],
    ids=["errors", "json", "binary", "common", "iis", "cut"],
)
def test_a_file_that_cannot_be_used_is_named_each_time_and_stops_no_other(logs, content, words):
    (logs.folder / "access.log.0").write_bytes(content)
    logs.append(logs.line("/"))
    for _again in range(2):
        assert logs.read().visits == 1
        [error] = logs.reading.errors
        assert "access.log.0" in error and words in error


def test_missing_and_empty_files(logs):
    logs.file.touch()
    logs.read(files=["access.log", "gone.log", "*.gz", "."])
    assert logs.reading.files == 1
    assert len(logs.reading.errors) == 3


def test_an_endless_line_and_a_gzip_bomb_stay_within_memory(logs):
    logs.append(logs.line("/", ago=1), b"Baiduspider " * 3_000_000, "\n", logs.line("/", ago=2))
    (logs.folder / "access.log.gz").write_bytes(gzip.compress(b"a" * 2**24) * 20)
    tracemalloc.start()
    try:
        assert logs.read().visits == 2
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()
    assert logs.reading.bad_lines == 1
    assert "far more than any log" in logs.reading.errors[0]


def test_other_hosts_lines_are_left_out(logs):
    hosts = ["example.test:80", "WWW.example.test:8080", "other.test:80", "m.example.test:80"]
    lines = [f"{host} {logs.line(f'/a/{n}.html')}" for n, host in enumerate(hosts)]
    seen = logs.read(*lines, logs.line("http://other.test/a/4.html"))
    assert (seen.visits, seen.fetched, logs.reading.other_sites) == (2, 2, 3)


def test_a_leaked_link_loses_its_secrets_but_a_page_keeps_its_address(logs):
    logs.serve("/stock?code=600519")
    logs.crawl(accept_changes=True)
    leaked = ["/download?token=zq9", "/a/1.html?to=zq9@example.test", "/b?u=zq9%40example.test"]
    seen = logs.read(logs.line("/stock?code=600519"), *(logs.line(path, 404) for path in leaked))
    assert (seen.fetched, len(seen.error_urls)) == (1, 3)
    assert "zq9" not in repr(logs.table("spider_urls"))


def test_no_visitors_line_secret_or_address_is_kept(logs):
    logs.read(
        logs.line("/me?key=zq9", agent="Firefox"),
        logs.line("/file?access_token=zq9", 404),
        logs.line("/a/1.html?PHPSESSID=zq9"),
        logs.line("/form?name=zq9", method="POST"),
    )
    state = b"".join(f.read_bytes() for f in logs.nightly.state.rglob("*") if f.is_file())
    assert logs.overview.engines["baidu"].visits == 3
    assert b"zq9" not in state and b"192.0.2.7" not in state


def test_the_state_is_bounded_and_still_counts_nothing_twice(logs, monkeypatch):
    monkeypatch.setattr(visits, "_MOST_IDS", 10)
    monkeypatch.setattr(visits, "_MOST_UNKNOWN_URLS", 5)
    lines = [logs.line("/", ago=99), *(logs.line(f"/x/{n}", ago=n) for n in range(30))]
    logs.read(*lines)
    logs.file.write_text("".join(lines[::-1]))
    seen = logs.read()
    assert (seen.visits, seen.fetched) == (31, 1)
    assert (len(logs.table("spider_visits")), len(logs.table("spider_urls"))) == (10, 6)
