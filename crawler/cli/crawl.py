"""`sitecomb crawl SITE`"""

from pathlib import Path

from crawler.cli import output
from crawler.cli.model_options import flag, given, options_of
from crawler.cli.parameters import SiteName
from crawler.cli.progress import progress_display
from crawler.config.keys import PushKeys
from crawler.config.options import CrawlOptions, parse_options
from crawler.errors import Exit
from crawler.i18n import _
from crawler.wording import summary_lines


@options_of(CrawlOptions)
def command(site: SiteName, **values: object) -> Exit:
    options = parse_options({"site": site, **given(values)}, spell=flag)
    if Path("sitecomb.toml").exists():
        output.say(_("Note: `crawl` does not read sitecomb.toml. `sitecomb run` does."))

    from crawler.api import crawl

    key_file = PushKeys.load().key_file()
    with progress_display() as on_progress:
        summary = crawl(options, on_progress=on_progress, extra_files=key_file)
    output.result(summary.to_json(), summary_lines(summary))
    return summary.exit_code
