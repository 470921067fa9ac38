import os
from importlib.util import find_spec

import pytest

from crawler.config.options import parse_options
from crawler.config.rendering import find_browser
from crawler.errors import UsageError


@pytest.fixture
def missing():
    """Skips the test for want of something, except in CI, which must have everything."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture
def chromium(missing):
    if find_spec("scrapy_playwright") is None:
        missing("the render extra is not installed")
    try:
        return find_browser(parse_options({"site": "example.test"}))
    except UsageError:
        missing("Chromium is not on PATH")
