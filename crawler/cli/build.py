"""`sitecomb build FILE`"""

from typing import Annotated

from typer import Argument

from crawler.cli import output
from crawler.cli.model_options import flag, given, options_of
from crawler.config.options import FileOptions
from crawler.errors import Exit
from crawler.i18n import N_
from crawler.wording import summary_lines

_List = Annotated[str, Argument(metavar="FILE", help=N_("A list of URLs: txt, CSV or a sitemap."))]


@options_of(FileOptions)
def command(file: _List, **values: object) -> Exit:
    options = FileOptions.parse(given(values), spell=flag)

    from crawler.api import build

    summary = build(file, options)
    output.result(summary.to_json(), summary_lines(summary))
    return summary.exit_code
