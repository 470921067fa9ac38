import os
import re
import signal
from contextlib import ExitStack, closing
from datetime import UTC, datetime

import pytest
import time_machine

from crawler.i18n import set_language
from tests.support.command import Command
from tests.support.engines import Baidu, IndexNow
from tests.support.nginx import Nginx
from tests.support.nightly import Nightly
from tests.support.postgres import PostgresServer
from tests.support.site import Site, closed_port

_PERSONAL = re.compile(
    r".*_proxy|SITECOMB_(?!TEST_).*|SCRAPY_.*|LANG|LANGUAGE|LC_.*|SSL_CERT_.*|(NO|FORCE)_COLOR",
    re.IGNORECASE,
)


def pytest_configure():
    # Commands would inherit an ignored SIGINT from a run of the tests in the background.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_user(tmp_path_factory):
    """No test, nor any process that it starts, meets the user's state, proxies or an engine."""
    with pytest.MonkeyPatch.context() as patch, closed_port() as port:
        for name in list(filter(_PERSONAL.fullmatch, os.environ)):
            patch.delenv(name)
        patch.setenv("LC_ALL", "C.UTF-8")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("xdg")))
        patch.setenv("SITECOMB_BAIDU_ENDPOINT", f"http://127.0.0.1:{port}/urls")
        patch.setenv("SITECOMB_INDEXNOW_ENDPOINT", f"http://127.0.0.1:{port}/indexnow")
        patch.setenv("SITECOMB_DNS_SERVER", f"127.0.0.1:{port}")
        yield


@pytest.fixture(autouse=True)
def _fresh_state_and_language(_away_from_the_user, monkeypatch, tmp_path_factory, request):
    unique = f"xdg-{abs(hash(request.node.nodeid))}"
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / unique))
    yield
    set_language(None)


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server


@pytest.fixture
def dead_origin():
    """An address where the connection is refused."""
    with closed_port() as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def any_state(request, tmp_path):
    """A value for --state. The test runs once with each database."""
    if request.param == "sqlite":
        return str(tmp_path / "state")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def sitecomb(site, tmp_path_factory, request):
    """With SITECOMB_TEST_POSTGRES=1, its state is in PostgreSQL."""
    # The name of `tmp_path` holds the test's words, which a printed path would then supply.
    with closing(Command(tmp_path_factory.mktemp("cwd"), site)) as command:
        if os.environ.get("SITECOMB_TEST_POSTGRES"):
            command.state = request.getfixturevalue("postgres").new_database()
        yield command


@pytest.fixture
def crawl(site, tmp_path_factory, monkeypatch):
    """A `Nightly`, whose clock starts at noon in Beijing on 1 March 2026."""
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, site.origin)
    with time_machine.travel(datetime(2026, 3, 1, 4, tzinfo=UTC)) as clock:
        yield Nightly(tmp_path_factory.mktemp("cwd"), site, clock)


@pytest.fixture
def nginx(tmp_path_factory):
    """A function that starts an `Nginx` with the given keywords."""
    with ExitStack() as servers:
        yield lambda **how: servers.enter_context(Nginx(tmp_path_factory.mktemp("nginx"), **how))


@pytest.fixture
def baidu(monkeypatch):
    """Baidu's stand-in, with its address and token in the environment."""
    with Baidu() as server:
        monkeypatch.setenv("SITECOMB_BAIDU_ENDPOINT", server.endpoint)
        monkeypatch.setenv("SITECOMB_BAIDU_TOKEN", server.token)
        yield server


@pytest.fixture
def indexnow(monkeypatch):
    """IndexNow's stand-in, with its address and key in the environment."""
    with IndexNow() as server:
        monkeypatch.setenv("SITECOMB_INDEXNOW_ENDPOINT", server.endpoint)
        monkeypatch.setenv("SITECOMB_INDEXNOW_KEY", server.key)
        yield server
