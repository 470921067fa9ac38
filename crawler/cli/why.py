"""`sitecomb why URL`"""

from typing import Annotated

from typer import Argument

from crawler import api
from crawler.cli import output
from crawler.cli.parameters import ConfigFile, State
from crawler.errors import Exit
from crawler.i18n import N_

_Url = Annotated[str, Argument(metavar="URL", help=N_("The address to explain, in any spelling."))]


def command(url: _Url, state: State = None, config: ConfigFile = None) -> Exit:
    from crawler.explain.wording import explanation_lines

    about = api.why(url, state=state, config=config)
    output.result(about.to_json(), explanation_lines(about))
    return Exit.DONE
