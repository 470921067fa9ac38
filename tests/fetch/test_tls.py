"""HTTPS and HTTP/2 against nginx."""

import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import pytest
import trustme

from crawler.fetch.messages import Request, TransportError
from crawler.fetch.once import fetch_once
from crawler.fetch.transport_errors import explain
from tests.support.fetching import fetch, fetch_all, options_with
from tests.support.pages import html, prose

PAGE = html(text=prose("tls", 200)).encode()


@pytest.mark.parametrize("http2", [True, False])
def test_pages_come_compressed_and_targets_go_as_spelt(nginx, http2):
    server = nginx(http2=http2, directives="gzip on; try_files /index.html =404;")
    (server.root / "index.html").write_bytes(PAGE)
    targets = [f"/%e4%b8%ad/a%2Fb?n={number}&q=%e4" for number in range(12)]
    urls = [server.tls_origin + target for target in targets]
    responses = fetch_all(*urls, together=True, ca_file=server.ca_file)
    assert all(response.body == PAGE and response.size < len(PAGE) for response in responses)
    server.stop()
    protocols, connections, _statuses, seen = map(set, zip(*server.log(), strict=True))
    assert protocols == {"HTTP/2.0" if http2 else "HTTP/1.1"}
    assert seen == set(targets)
    assert (len(connections) == 1) == http2


def test_http2_keeps_its_connection_past_a_download_and_a_304(nginx):
    server = nginx()
    (server.root / "index.html").write_bytes(PAGE)
    (server.root / "film.mp4").write_bytes(bytes(8 << 20))
    home = server.tls_origin + "/"
    etag = fetch(server.origin + "/").headers["etag"]
    film, same, whole = fetch_all(
        home + "film.mp4", Request(home, etag), home, ca_file=server.ca_file
    )
    assert (film.status, film.transport_error, film.body) == (200, None, b"")
    assert (same.status, whole.body) == (304, PAGE)
    server.stop()
    assert len({entry[1] for entry in server.log() if entry[0] == "HTTP/2.0"}) == 1


def test_an_unknown_authority_is_refused_until_it_is_named(nginx, monkeypatch, tmp_path):
    server = nginx()
    url = server.tls_origin + "/"
    assert (
        fetch(url).transport_error is fetch_once(url).transport_error is TransportError.CERTIFICATE
    )
    saved = tmp_path / "from notepad.crt"
    saved.write_text("# 公司\n" + server.ca_file.read_text(), "utf-8-sig", newline="\r\n")
    assert fetch(url, ca_file=saved).status == 403
    assert fetch_once(url, options=options_with(ca_file=saved)).status == 403
    monkeypatch.setenv("SSL_CERT_FILE", str(server.ca_file))
    assert fetch(url).status == 403


@pytest.mark.parametrize(
    "certificate",
    [
        {"names": ["other.test"]},
        {
            "not_before": datetime(2001, 1, 1, tzinfo=UTC),
            "not_after": datetime(2002, 1, 1, tzinfo=UTC),
        },
    ],
)
def test_a_wrong_or_expired_certificate_is_refused(nginx, certificate):
    server = nginx(**certificate)
    response = fetch(server.tls_origin + "/", ca_file=server.ca_file)
    assert (response.transport_error, response.sent) == (TransportError.CERTIFICATE, False)


def test_resolve_checks_the_certificate_of_the_name(nginx):
    server = nginx(names=["staging.test"])
    place = f"staging.test:{server.tls_port}"
    response = fetch(f"https://{place}/", ca_file=server.ca_file, resolve=[f"{place}:127.0.0.1"])
    assert response.status == 403


def test_https_on_a_plain_port(site):
    assert fetch(f"https://127.0.0.1:{site.port}/").transport_error is TransportError.TLS


@pytest.mark.parametrize(
    ("framing", "transport_error"),
    [(b"", None), (b"Content-Length: 99999\r\n", TransportError.CUT)],
)
def test_a_server_that_hangs_up_without_close_notify(tmp_path, framing, transport_error):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        url = f"https://127.0.0.1:{listener.getsockname()[1]}/"
        response = threads.submit(fetch, url, ca_file=tmp_path / "ca.pem")
        listener.settimeout(30)
        with context.wrap_socket(listener.accept()[0], server_side=True) as connection:
            connection.recv(65536)
            connection.sendall(b"HTTP/1.0 200 OK\r\n" + framing + b"\r\n" + PAGE)
    assert (response.result().transport_error, response.result().body) == (
        transport_error,
        b"" if transport_error else PAGE,
    )


def test_http_1_is_used_where_http_2_fails(nginx):
    """As nginx in front of Apache does, it sends a header that HTTP/2 forbids."""
    server = nginx(directives='add_header Upgrade "h2,h2c"; try_files /index.html =404;')
    (server.root / "index.html").write_bytes(PAGE)
    urls = [f"{server.tls_origin}/{number}" for number in range(5)]
    assert {response.body for response in fetch_all(*urls, ca_file=server.ca_file)} == {PAGE}
    options = options_with(ca_file=server.ca_file)
    assert fetch_once(server.tls_origin + "/once", options=options).body == PAGE
    server.stop()
    assert [entry[3] for entry in server.log() if entry[0] == "HTTP/2.0"] == ["/0", "/once"]


def test_a_post_is_not_sent_again_over_http_1(nginx):
    server = nginx(directives='add_header Upgrade "h2,h2c"; return 200;')
    options = options_with(ca_file=server.ca_file)
    response = fetch_once(server.tls_origin + "/", body=b"urls", options=options)
    server.stop()
    assert (response.transport_error, len(server.log())) == (TransportError.CUT, 1)


def test_tls_without_secure_renegotiation_is_named():
    # A TLS 1.2 ServerHello for ECDHE-RSA-AES128-GCM-SHA256, with no renegotiation_info.
    hello = b"\x03\x03" + bytes(range(32)) + b"\x00\xc0\x2f\x00"
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        url = f"https://127.0.0.1:{listener.getsockname()[1]}/"
        response = threads.submit(fetch, url)
        listener.settimeout(30)
        with listener.accept()[0] as connection:
            connection.recv(65536)
            connection.sendall(b"\x16\x03\x03\x00\x2a\x02\x00\x00\x26" + hello)
            assert "secure renegotiation" in explain(response.result(), url)


def relay(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def tunnel_once(listener, port, threads):
    with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as server:
        request = client.recv(65536)
        client.sendall(b"HTTP/1.1 200 Connected\r\nX-Robots-Tag: noindex\r\n\r\n")
        back = threads.submit(relay, server, client)
        relay(client, server)
        back.result()
    return request


@pytest.mark.parametrize("trusted", [True, False])
def test_a_tunnel_neither_adds_headers_nor_sees_them(nginx, monkeypatch, trusted):
    server = nginx(names=["example.test"], directives="try_files /index.html =404;")
    (server.root / "index.html").write_bytes(PAGE)
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        listener.settimeout(30)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{listener.getsockname()[1]}")
        connect = threads.submit(tunnel_once, listener, server.tls_port, threads)
        request = Request("https://example.test/%e4", trusted=True)
        response = fetch(
            request, ca_file=server.ca_file if trusted else None, header=["X-Pass: hush"]
        )
        assert connect.result().startswith(b"CONNECT example.test:443 ")
        assert b"hush" not in connect.result()
    assert "x-robots-tag" not in response.headers
    assert (response.status, response.transport_error) == (
        (200, None) if trusted else (0, TransportError.CERTIFICATE)
    )
    server.stop()
    assert [entry[3] for entry in server.log()] == ["/%e4"] * trusted
