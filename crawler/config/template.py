"""The sitecomb.toml that `init` writes."""

import json
from zlib import crc32

from crawler.config.settings import SiteSettings
from crawler.i18n import _
from crawler.urls.site import parse_site


def first_settings(site: SiteSettings) -> str:
    # Its own minute for each site, so that the sites of one server do not all start together.
    minute = crc32(site.key.encode()) % 60
    output = f"output/{parse_site(site.site).host}"
    return f"""\
# {_("Any option of `sitecomb crawl --help` can be a key here: --max-pages is max_pages.")}
# {_("Paths count from the folder of this file.")}

[defaults]
# {_("When `sitecomb schedule` runs a site: minute, hour, day, month, weekday.")}
schedule = "{minute} 3 * * *"
# quick_schedule = "*/30 * * * *"
timezone = "Asia/Shanghai"
# {_("Who hears when something needs you: DingTalk, WeCom, Feishu, e-mail or a webhook.")}
# notify = ["dingtalk://TOKEN"]

# {_("Repeat this table for each site.")}
[[sites]]
site = {_quoted(site.site)}
# {_("The folder that receives the sitemaps. It may be the web root.")}
output = {_quoted(output)}
# {_("A file that holds Baidu's push token and nothing else.")}
# token_file = "baidu-token.txt"
# {_("The server's logs, to see what the spiders fetched. Behind a CDN, also set trust_agent.")}
# access_log = ["/var/log/nginx/access.log*"]
# trust_agent = true
# {_("A command to run after publishing, with no shell.")}
# after_publish = ["rsync", "-a", {_quoted(output + "/")}, "web:/var/www/html/"]
# exclude = ["/search*"]

# {_("Rules by URL pattern. This one follows tag pages but does not list them.")}
# [[sites.rules]]
# match = "/tag/*"
# listed = false

# [[sites.rules]]
# match = "/news/*"
# {_("Push these before all others; with false, never.")}
# push = "first"
# {_("CSS selectors, if sitecomb guesses wrong: the page's own text, what to ignore, its date.")}
# content = "article"
# ignore = ".views, .related"
# date = ".byline time"
"""


def _quoted(text: str) -> str:
    """A JSON string is a TOML string too."""
    return json.dumps(text, ensure_ascii=False)
