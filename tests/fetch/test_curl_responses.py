"""What comes back: headers, bodies, limits, errors."""

import gzip
import tracemalloc
import zlib

import brotli
import pytest

from crawler.fetch.bodies import is_document
from crawler.fetch.messages import PAGE_LIMIT, Request, Response, TransportError
from crawler.fetch.transport_errors import explain
from tests.support.fetching import fetch, fetch_all
from tests.support.pages import file, html, page, prose
from tests.support.site import Answer

PAGE = html(text=prose("page", 100)).encode()
HTML = {"Content-Type": "text/html"}
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def request(site, answer, document=False, **options):
    site.fallback = answer
    return fetch(Request(site.url("/"), document=document), **options)


def packed(body, coding):
    return file(body, "text/html", {"Content-Encoding": coding})


def test_headers_are_lower_case_latin_1_and_joined(site):
    response = request(
        site, page(headers={"X-Robots-Tag": ["noindex", "nofollow"], "X-Name": "\xe4\xb8"})
    )
    assert response.headers["x-robots-tag"] == "noindex\nnofollow"
    assert response.headers["x-name"] == "\xe4\xb8"
    assert response.latency > 0


@pytest.mark.parametrize(
    "wire",
    [
        b"HTTP/1.1 103 Early Hints\r\nLink: </x>\r\n\r\n" + HEAD + b"\r\n<p>",
        HEAD + b"Transfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n0\r\nLink: </x>\r\n\r\n",
        HEAD + b"HTTP/1.1 404 Not Found: \r\n\r\n<p>",
        b"HTTP/1.0 200\nContent-Type:text/html\n\n<p>",
        b"HTTP/1.1 200 OK\r\nContent-Type:\r\n text/html\r\n\r\n<p>",
    ],
)
def test_only_the_answers_own_headers_count(site, wire):
    response = request(site, Answer(wire=wire))
    assert (response.status, response.body, response.transport_error) == (200, b"<p>", None)
    assert response.headers["content-type"] == "text/html"
    assert "link" not in response.headers


@pytest.mark.parametrize(
    ("coding", "body"),
    {
        "gzip": gzip.compress(PAGE),
        "GZIP": gzip.compress(PAGE) + b"<!-- cached -->",
        "x-gzip": gzip.compress(PAGE)[:-8],
        "br": brotli.compress(PAGE),
        "deflate": zlib.compress(PAGE),
        "Deflate": zlib.compress(PAGE, wbits=-15),
        "gzip, br": brotli.compress(gzip.compress(PAGE)),
        "utf-8": PAGE,
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_compression(site, coding, body):
    response = request(site, packed(body, coding))
    assert (response.body, response.size, response.transport_error) == (PAGE, len(body), None)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(PAGE, headers=HTML, cut_after=100),
        Answer(PAGE, headers=HTML, cut_after=0),
        Answer(wire=HEAD + b"Transfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n"),
        Answer(wire=HEAD),
        Answer(wire=b""),
        Answer(wire=b"HTTP/1.1 100 Continue\r\n\r\n"),
        packed(gzip.compress(PAGE)[:500], "gzip"),
        packed(brotli.compress(PAGE)[:500], "br"),
        packed(PAGE, "gzip"),
    ],
)
def test_half_an_answer_is_a_fault(site, answer):
    response = request(site, answer)
    assert (response.transport_error, response.body, response.sent) == (
        TransportError.CUT,
        b"",
        True,
    )


@pytest.mark.parametrize("status", [301, 404, 503])
def test_an_error_keeps_its_status_however_its_page_ends(site, status):
    for answer in Answer(PAGE, status, HTML, cut_after=9), Answer(PAGE * 4000, status, HTML):
        response = request(site, answer)
        assert (response.status, response.transport_error) == (status, None)


def test_the_size_limit_is_exact_and_larger_for_documents(site):
    assert len(request(site, file(b" " * PAGE_LIMIT, "text/html")).body) == PAGE_LIMIT
    over = b" " * (PAGE_LIMIT + 1)
    for answer in file(over, "text/html"), packed(gzip.compress(over, 1), "gzip"):
        assert request(site, answer).transport_error is TransportError.TOO_LARGE
        assert len(request(site, answer, document=True).body) == len(over)


@pytest.mark.parametrize("coding", ["gzip", "br"])
def test_a_bomb_is_not_unpacked(site, coding):
    filler = bytes(8 * PAGE_LIMIT)
    bomb = gzip.compress(filler, 1) if coding == "gzip" else brotli.compress(filler, quality=2)
    tracemalloc.start()
    response = request(site, packed(bomb, coding))
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert response.transport_error is TransportError.TOO_LARGE
    assert peak < 5 * PAGE_LIMIT


@pytest.mark.parametrize(
    "headers", [{"Content-Type": "video/mp4"}, {"Content-Type": "a/b", "Content-Length": None}, {}]
)
def test_a_large_download_is_abandoned(site, headers):
    response = request(site, Answer(bytes(8 << 20), headers=headers))
    assert (response.status, response.transport_error, response.body, response.is_html) == (
        200,
        None,
        b"",
        False,
    )
    assert response.size < 200_000


def test_small_files_error_pages_and_304s_keep_the_connection(site):
    site.etags = True
    site.routes = {"/icon": file(bytes(9000), "image/png"), "/gone": Answer(PAGE * 20, 404, HTML)}
    etag = fetch(site.url("/icon")).headers["etag"]
    requests = [
        site.url("/icon"),
        site.url("/gone"),
        Request(site.url("/icon"), etag),
        site.url("/"),
    ]
    assert [response.status for response in fetch_all(*requests)] == [200, 404, 304, 404]
    assert len({visit.connection for visit in site.visits[1:]}) == 1


@pytest.mark.parametrize(
    ("content_type", "body", "is_html"),
    [
        ("TEXT/HTML; charset=gbk", b"words", True),
        ("application/xhtml+xml", PAGE, True),
        (["text/plain", "text/html"], PAGE, True),
        ("text/plain", PAGE, False),
        ("text/html charset=utf-8", b"words", True),
        ("text/html, charset=utf-8", b"words", True),
        (["text/html", "charset=utf-8"], b"words", True),
        ("text/plain, text/html", b"words", True),
        ("text/html, */*", b"words", True),
        ('text/plain; note="a, text/html"', PAGE, False),
        ("charset=utf-8", PAGE, True),
        ("text/html:charset=utf-8", PAGE, True),
        ("html", b"%PDF-1.7", False),
        (None, PAGE, True),
        (None, PAGE * 50, True),
        ("", b"\xef\xbb\xbf\r\n<!-- a --> <HTML lang=zh>", True),
        (None, b'<?xml version="1.0"?>\n<!DOCTYPE html>', True),
        (None, b'<?xml version="1.0"?><rss>', False),
        (None, b"%PDF-1.7 <html>", False),
        (None, b"", False),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_is_html(site, content_type, body, is_html):
    response = request(site, file(body, content_type))
    assert (response.is_html, response.body) == (is_html, body if is_html else b"")
    assert request(site, file(body, content_type), document=True).body == body


@pytest.mark.parametrize(
    ("path", "content_type", "disposition", "expected"),
    [
        ("/a", "Application/PDF; charset=utf-8", None, True),
        ("/a", "application/msword", None, True),
        ("/a", "application/vnd.ms-excel.sheet.macroEnabled.12", None, True),
        (
            "/a",
            "application/vnd.openxmlformats-officedocument.presentationml.slideshow",
            None,
            True,
        ),
        ("/a", "application/kswps", None, True),
        ("/a", "application/wps-office.et", None, True),
        ("/a.DOCX?v=2", "application/octet-stream", None, True),
        ("/get?file=a.wps&v=2", "application/x-download", None, True),
        ("/a.xls", None, None, True),
        ("/get", "application/octet-stream", 'attachment; filename="\xb1\xed 1.et"', True),
        ("/get", "application/octet-stream", "attachment;filename*=UTF-8''%E8%A1%A8.pdf", True),
        ("/get", "text/html", "attachment; filename=a.pdf", True),
        ("/a.pdf", "text/html", None, False),
        ("/a.pdf", "image/png", None, False),
        ("/a.pdf", "application/octet-stream", "attachment; filename=a.pdf.exe", False),
        ("/a.zip", "application/zip", None, False),
        ("/get", "application/octet-stream", None, False),
    ],
)
def test_documents_are_known_by_their_headers(site, path, content_type, disposition, expected):
    site.fallback = file(bytes(4 << 20), content_type, {"Content-Disposition": disposition})
    response = fetch(site.url(path))
    assert is_document(response.headers, site.url(path)) is expected
    if expected:
        assert (response.is_html, response.size < 200_000) == (False, True)


def test_a_header_line_with_no_colon_is_named(site):
    response = request(site, Answer(wire=HEAD + b"charset utf-8\r\n\r\n" + PAGE))
    assert "not valid HTTP (Header without colon)" in explain(response, site.url("/"))


def test_a_slow_page_costs_only_itself(site):
    site.routes = {"/slow": page(delay=60), "/": page()}
    slow, quick = fetch_all(site.url("/slow"), site.url("/"), together=True, timeout=1)
    assert (slow.transport_error, slow.sent, quick.status) == (TransportError.TIMEOUT, True, 200)


def test_each_error_has_its_own_advice():
    advice = {
        explain(Response(transport_error=transport_error, detail="{why}"), "http://a.test/")
        for transport_error in TransportError
    }
    assert len(advice) == len(TransportError)
    assert all("http://a.test/" in text and "{why}" in text for text in advice)
