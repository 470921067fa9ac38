"""Scrapy's settings. docs/scrapy.md says which of them a user may add or change."""

import sys

BOT_NAME = "sitecomb"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"

# Without a reactor, a process can crawl more than once.
TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = (
    "crawler.engine.windows_loop.WindowsLoop" if sys.platform == "win32" else "uvloop.Loop"
)

SCHEDULER = "crawler.engine.scheduler.PassThroughScheduler"
DOWNLOADER = "crawler.engine.downloader.Downloader"
SITECOMB_RENDERER = "crawler.render.renderer.Renderer"
ITEM_PROCESSOR = "crawler.pipelines.processor.ItemProcessor"
ITEM_PIPELINES_BASE = {
    "crawler.pipelines.normalise.NormalisePipeline": 100,
    "crawler.pipelines.dedupe.DedupePipeline": 200,
    "crawler.pipelines.last_modified.LastModifiedPipeline": 300,
    "crawler.pipelines.save.SavePipeline": 400,
}
ITEM_PIPELINES: dict[str, int] = {}
CONCURRENT_ITEMS = 1

FEED_EXPORTERS = {"csv": "crawler.engine.feeds.SafeCsvExporter"}
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"

# The stock parts either repeat the frontier's work or, like the telnet console and the remote
# control, listen on a port.
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
EXTENSIONS_BASE: dict[str, int] = {}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "WARNING"
LOG_FORMATTER = "crawler.engine.log.QuietFormatter"
LOG_VERSIONS: list[str] = []
WARN_ON_GENERATOR_RETURN_VALUE = False
