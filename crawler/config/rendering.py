"""What rendering needs on this machine, checked without importing Playwright."""

import shutil
from importlib.util import find_spec

from crawler.config.options import CrawlOptions
from crawler.errors import UsageError, missing_extra
from crawler.i18n import _
from crawler.urls.origins import AllowedOrigins

# The headless shell has no window to build for each page, which more than halves the work.
_NAMES = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)


def check_rendering(options: CrawlOptions) -> None:
    if not (options.render or options.render_only):
        return
    AllowedOrigins(options.render_allow)
    if find_spec("scrapy_playwright") is None:
        raise missing_extra("render")
    find_browser(options)


def find_browser(options: CrawlOptions) -> str:
    if options.browser:
        if found := shutil.which(str(options.browser.absolute())):
            return found
        message = _(
            "--browser {path} is not a program. Correct it, or install Chromium with: "
            "sudo apt install chromium"
        )
        raise UsageError(message.format(path=options.browser))
    if found := next(filter(None, map(shutil.which, _NAMES)), None):
        return found
    raise UsageError(
        _(
            "Rendering needs Chromium, which is not on PATH. Install it with "
            "'sudo apt install chromium' or 'sudo dnf install chromium', or name it with --browser."
        )
    )
