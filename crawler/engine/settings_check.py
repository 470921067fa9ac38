"""Each of Scrapy's settings that a user sets is either obeyed or refused by name."""

import json
import logging
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from crawler import settings as project
from crawler.config.options import CrawlOptions
from crawler.errors import UsageError
from crawler.i18n import _


class AsOption(NamedTuple):
    option: str
    convert: Callable[[Any], object] = lambda value: value


def _as_rate(delay: Any) -> float | None:
    return 1 / float(delay) if float(delay) else None


def _as_limit(value: Any) -> object:
    return value if float(value) else None


def _as_headers(value: Any) -> list[str]:
    headers = json.loads(value) if isinstance(value, str) else value
    return [f"{name}: {text}" for name, text in headers.items() if text is not None]


_OPTIONS = {
    "USER_AGENT": AsOption("user_agent"),
    "ROBOTSTXT_USER_AGENT": AsOption("robots_as"),
    "DEFAULT_REQUEST_HEADERS": AsOption("header", _as_headers),
    "DOWNLOAD_DELAY": AsOption("rate", _as_rate),
    "DOWNLOAD_TIMEOUT": AsOption("timeout"),
    "CONCURRENT_REQUESTS": AsOption("concurrency", int),
    "CONCURRENT_REQUESTS_PER_DOMAIN": AsOption("concurrency", int),
    "CLOSESPIDER_PAGECOUNT": AsOption("max_pages", _as_limit),
    "CLOSESPIDER_TIMEOUT": AsOption("max_time", _as_limit),
}
_HOOKS = ("FEEDS", "FEED_URI", "ITEM_PIPELINES", "EXTENSIONS", "STATS_CLASS")
# Prefixes of those that Scrapy itself obeys, or that do not bear on a crawl.
_LEFT_TO_SCRAPY = (
    *_HOOKS,
    *("FEED_", "AWS_", "GCS_", "FTP_", "UPLOAD_", "MAIL_", "LOG_", "STATS_DUMP", "BOT_NAME"),
    *("CONCURRENT_ITEMS", "SPIDER_MODULES", "NEWSPIDER_MODULE", "TEMPLATES_DIR", "EDITOR"),
)
# What sitecomb always does. It never does what Scrapy's other switches turn on.
_ALWAYS_ON = {
    "COMPRESSION_ENABLED",
    "DOWNLOADER_STATS",
    "DOWNLOAD_FAIL_ON_DATALOSS",
    "DOWNLOAD_VERIFY_CERTIFICATES",
    "HTTPPROXY_ENABLED",
    "METAREFRESH_ENABLED",
    "REDIRECT_ENABLED",
    "RETRY_ENABLED",
    "ROBOTSTXT_OBEY",
}
# The parts that make Scrapy into sitecomb: they must be as `crawler.settings` has them.
_WIRING = {
    "ASYNCIO_EVENT_LOOP",
    "COMMANDS_MODULE",
    "DOWNLOADER",
    "EXTENSIONS_BASE",
    "ITEM_PIPELINES_BASE",
    "ITEM_PROCESSOR",
    "SCHEDULER",
    "SPIDER_MIDDLEWARES_BASE",
}
# Prefixes of those that Scrapy has no default for, but that people would expect to work.
_FOREIGN = ("CONCURRENT_REQUESTS_PER_IP", "PLAYWRIGHT_")
_OFF = ("", "0", "0.0", "false", "none", "{}", "[]")
_ABOVE_ALL = max(SETTINGS_PRIORITIES.values()) + 1


def obey(settings: BaseSettings, options: CrawlOptions, chosen: Collection[str]) -> CrawlOptions:
    """`options` with what `settings` say, apart from the options that were `chosen` directly."""
    names = [name for name in settings if _is_set(settings, name)]
    if refused := [name for name in names if not _is_obeyed(settings, name)]:
        message = _(
            "sitecomb cannot obey these Scrapy settings: {names}. Remove them; docs/scrapy.md "
            "lists those that work, and `sitecomb crawl --help` its own options."
        )
        raise UsageError(message.format(names=", ".join(sorted(refused))))
    values: dict[str, Any] = {}
    for name in filter(_OPTIONS.__contains__, names):
        option, value = _OPTIONS[name].option, _option_value(settings, name)
        if option == "header":
            values[option] = options.header + value
        elif option not in chosen:
            values[option] = min(value, values[option]) if option in values else value
    return options.model_copy(update=values) if values else options


def has_hooks(settings: BaseSettings) -> bool:
    """Whether anything would see the items and the stats."""
    level = settings["LOG_LEVEL"]
    shows_stats = logging.getLevelNamesMapping().get(level, level) <= logging.INFO
    return shows_stats or any(_is_set(settings, name) and _is_on(settings[name]) for name in _HOOKS)


def enable_hooks(settings: BaseSettings) -> None:
    stock = {"scrapy.extensions.corestats.CoreStats": 0}
    if has_feeds(settings):
        stock["scrapy.extensions.feedexport.FeedExporter"] = 0
    settings.set("EXTENSIONS_BASE", stock, _ABOVE_ALL)


def disable_hooks(settings: BaseSettings) -> None:
    """For a worker: the coordinator alone opens the user's pipelines and feeds."""
    for name in _HOOKS:
        settings.set(name, getattr(default_settings, name), _ABOVE_ALL)


def has_feeds(settings: BaseSettings) -> bool:
    return _is_on(settings["FEEDS"]) or _is_on(settings["FEED_URI"])


def _option_value(settings: BaseSettings, name: str) -> Any:
    option, convert = _OPTIONS[name]
    try:
        value = convert(settings[name])
    except (ValueError, TypeError, AttributeError):
        message = _("The setting {name} cannot take this value.")
        raise UsageError(message.format(name=name)) from None
    return getattr(CrawlOptions.parse({"site": "-", option: value}, lambda _key: name), option)


def _is_obeyed(settings: BaseSettings, name: str) -> bool:
    value = settings[name]
    if name in _WIRING:
        return bool(value == getattr(project, name))
    if name == "ITEM_PIPELINES":
        return _keeps_our_pipelines(settings)
    if name in _OPTIONS or name.startswith(_LEFT_TO_SCRAPY):
        return True
    if name not in vars(default_settings):
        # Any other name is for the user's own components.
        return not (name.startswith(_FOREIGN) and _is_on(value))
    default = getattr(default_settings, name)
    is_switch = isinstance(default, bool) or name.endswith(("_ENABLED", "_JITTER")) or not default
    return is_switch and _is_on(value) == (name in _ALWAYS_ON)


def _keeps_our_pipelines(settings: BaseSettings) -> bool:
    pipelines = settings.getwithbase("ITEM_PIPELINES")
    ours = [pipelines[path] for path in project.ITEM_PIPELINES_BASE]
    return all(isinstance(order, int | float) for order in ours) and ours == sorted(ours)


def _is_set(settings: BaseSettings, name: Any) -> bool:
    return isinstance(name, str) and bool(settings.getpriority(name))


def _is_on(value: object) -> bool:
    """Values given with -s are text."""
    return value.strip().lower() not in _OFF if isinstance(value, str) else bool(value)
