from contextlib import ExitStack, closing

import pytest

from crawler.store.location import locate


@pytest.fixture
def location(any_state):
    return locate(any_state, "example.test")


@pytest.fixture
def connect(location):
    with ExitStack() as connections:
        yield lambda: connections.enter_context(closing(location.open()))


@pytest.fixture
def db(connect):
    return connect()
