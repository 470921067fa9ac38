import pytest

from crawler.logs.formats import ID_BITS, Context, LogParser

AGENT = "Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.baidu.com/search/spider.html)"
NOON = 1_767_268_800  # 2026-01-01 12:00 UTC
REST = f'[01/Jan/2026:20:00:00 +0800] "GET /a?b=1 HTTP/1.1" 200 5 "-" "{AGENT}"'
IIS_FIELDS = (
    "#Software: Microsoft Internet Information Services 10.0\r\n#Version: 1.0\r\n"
    "#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip "
    "cs(User-Agent) cs(Referer) sc-status sc-substatus sc-win32-status time-taken\r\n"
)
IIS_AGENT = AGENT.replace(" ", "+")
IIS = f"2026-01-01 12:00:00 10.0.0.1 GET /a b=1 80 - 192.0.2.7 {IIS_AGENT} - 200 0 0 15\r"


def parse(text):
    parser = LogParser(Context())
    return parser, parser.parse(text.encode() + b"\n")


@pytest.mark.parametrize(
    ("line", "address", "host"),
    [
        (f"192.0.2.7 - - {REST}", "192.0.2.7", ""),
        (f"192.0.2.7 - - {REST}\r", "192.0.2.7", ""),
        (f'192.0.2.7 - - {REST} "203.0.113.9" 0.003', "192.0.2.7", ""),
        (f"2001:db8::7 - ann lee {REST}", "2001:db8::7", ""),
        (f"192.0.2.7, 10.0.0.1 - - {REST}", "192.0.2.7", ""),
        (f"example.test:443 192.0.2.7 - - {REST}", "192.0.2.7", "example.test:443"),
        (f"127.0.0.1 192.0.2.7 - - {REST}", "192.0.2.7", "127.0.0.1"),
        (f'"192.0.2.7 - - {REST}"', "192.0.2.7", ""),
        (f'"example.test" 192.0.2.7 - - {REST}', "192.0.2.7", "example.test"),
        (f"- 192.0.2.7 - - {REST}", "192.0.2.7", ""),
        (f"Jan  1 20:00:00 web nginx: 2001:db8:: - - {REST}", "2001:db8::", ""),
        (f"2026-01-01T12:00:00.123Z 192.0.2.7 - - {REST}", "192.0.2.7", ""),
        (f"192.0.2.7 example.test - {REST}", "192.0.2.7", "example.test"),
        ("192.0.2.7 - - [2026-01-01T07:00:00-05:00" + REST[27:], "192.0.2.7", ""),
        ("192.0.2.7 - - " + REST.replace("HTTP/1.1", "HTTP/2.0"), "192.0.2.7", ""),
        ("192.0.2.7 - - " + REST.replace('5 "-"', r'- "a \"b\" \\"'), "192.0.2.7", ""),
        (IIS_FIELDS + IIS, "192.0.2.7", ""),
        (
            "#Fields: cs-host sc-status c-ip date time cs-uri-stem cs-uri-query cs(User-Agent)\n"
            f"example.test 200 192.0.2.7 2026-01-01 12:00:00 /a b=1 {IIS_AGENT}",
            "192.0.2.7",
            "example.test",
        ),
    ],
)
def test_each_format_gives_the_same_hit(line, address, host):
    parser, [hit] = parse(line)
    assert (hit.id >> ID_BITS, *hit[1:]) == (NOON, "baidu", address, host, b"/a?b=1", 200)
    assert (parser.good_lines, parser.bad_lines) == (1, 0)


def test_the_columns_of_iis_may_change_within_a_file():
    later = "#Fields: date time c-ip cs-uri-stem sc-status cs(User-Agent)\n"
    _, hits = parse(f"{IIS_FIELDS}{IIS}\n{later}2026-01-01 12:00:01 192.0.2.7 /b 404 {IIS_AGENT}")
    assert [(hit.target, hit.status) for hit in hits] == [(b"/a?b=1", 200), (b"/b", 404)]


def test_escaped_bytes_are_restored():
    _, [hit] = parse("192.0.2.7 - - " + REST.replace("/a?b=1", r"/\xE4\xb8\xAD\"x"))
    assert hit.target == '/中"x'.encode()


def test_a_spiders_name_outside_the_agent_is_a_visitors_line():
    line = "192.0.2.7 - - " + REST.replace(AGENT, "Firefox").replace("/a", "/Baiduspider")
    parser, hits = parse(line)
    assert (hits, parser.good_lines) == ([], 1)


@pytest.mark.parametrize(
    "bad",
    [
        "noise",
        f"192.0.2.7 - - {REST[:-20]}",
        f"192.0.2.7 - - {REST[:40]}",
        "192.0.2.7 - - " + REST.replace("Jan", "Xyz"),
        "192.0.2.7 - - " + REST.replace("01/Jan", "41/Jan"),
        "192.0.2.7 - - " + REST.replace("2026", "9026"),
        f"192.0.2.7 - - {REST[:40]}192.0.2.7 - - {REST}",
    ],
)
def test_a_bad_line_is_counted_and_costs_no_other(bad):
    good = f"192.0.2.7 - - {REST}"
    parser, hits = parse(f"{good}\n{bad}\n\n{good}")
    assert (len(hits), parser.good_lines, parser.bad_lines) == (2, 2, 1)
