"""One Chromium process, launched through scrapy-playwright and cut off from the network.

scrapy-playwright's download handler needs Twisted's reactor and lets the browser do the fetching,
so only its browser provider is used.
"""

import asyncio
import os
from contextlib import suppress
from importlib.resources import files

from playwright.async_api import Browser, BrowserContext, Error
from scrapy.settings import Settings
from scrapy_playwright.handler import Config  # type: ignore[import-untyped]
from scrapy_playwright.provider import PlaywrightBrowserProvider  # type: ignore[import-untyped]

from crawler.errors import SitecombError
from crawler.i18n import _

_FLAGS = (
    # No name and no address resolves, so what escapes interception has nowhere to go.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    # WebRTC's UDP does not pass the resolver. Chromium and its headless shell spell this apart.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    # The last three would each start a process for every page. This replaces Playwright's own
    # list, so the rest repeats what matters of that.
    "--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,PaintHolding,"
    "DestroyProfileOnBrowserClose,LensOverlay,OptimizationHints,AimEnabled,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    "--js-flags=--max-old-space-size=512",
)
_SCRIPT = (files("crawler.render") / "page.js").read_text(encoding="utf-8")
ANSWER_SECONDS = 20
"""For the browser itself to open or close a page."""


class Chromium:
    def __init__(self, path: str, user_agent: str) -> None:
        self._path, self._user_agent = path, user_agent
        launch = {
            "executable_path": path,
            "args": _FLAGS,
            "chromium_sandbox": _uses_sandbox(),
            "handle_sigint": False,
            "timeout": 60_000,
            "env": {k: v for k, v in os.environ.items() if not k.startswith("SITECOMB_")},
        }
        settings = Settings({"PLAYWRIGHT_LAUNCH_OPTIONS": launch})
        self._provider = PlaywrightBrowserProvider(Config.from_settings(settings))
        self._is_stuck = False
        self.launched = asyncio.create_task(self._launch())

    @property
    def is_lost(self) -> bool:
        if not self.launched.done() or self.launched.exception():
            return False
        return self._is_stuck or not self.launched.result().is_connected()

    async def _launch(self) -> Browser:
        await self._provider.start()
        try:
            browser: Browser = await self._provider.launch_browser()
        except Error as error:
            raise _launch_failure(self._path, error.message) from None
        return browser

    async def new_context(self) -> BrowserContext:
        """Each page gets its own, so that what one stores cannot change how the next looks."""
        context = await self.launched.result().new_context(
            user_agent=self._user_agent,
            # Tall, so that what loads on scrolling into view is in view.
            viewport={"width": 1280, "height": 4000},
            service_workers="block",
            accept_downloads=False,
            bypass_csp=True,
            reduced_motion="reduce",
        )
        context.set_default_timeout(0)
        await context.add_init_script(_SCRIPT)
        return context

    async def release(self, context: BrowserContext | None) -> None:
        """A browser that could not open a context, or cannot close one, is given up."""
        self._is_stuck |= context is None
        try:
            if context:
                await asyncio.wait_for(context.close(), ANSWER_SECONDS)
        except Exception:  # Playwright raises a bare one when its driver is gone.
            self._is_stuck = True

    async def close(self) -> None:
        """The driver closes the browser as it ends, and kills one that does not answer."""
        with suppress(Exception):
            await self.launched
        with suppress(Exception):
            await self._provider.close()


def _uses_sandbox() -> bool:
    """Chromium refuses to start its sandbox as root."""
    return not (hasattr(os, "geteuid") and os.geteuid() == 0)


def _launch_failure(path: str, complaint: str) -> SitecombError:
    if _uses_sandbox() and "sandbox" in complaint.lower():
        message = _(
            "{path} cannot start its sandbox. Install the chromium-sandbox package, or let this "
            "user create user namespaces."
        )
    else:
        message = _(
            "{path} did not start. Check that it is Chromium and that it runs with --headless, "
            "or name another with --browser."
        )
    return SitecombError(message.format(path=path))
