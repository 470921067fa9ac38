"""The `sitecomb` command. This is the one place that turns errors into messages and exit codes.

A command is the module `crawler.cli.NAME`, named in `commands.COMMANDS` and imported only when it
is used. It defines `command`, a function with typer's annotations that returns an `Exit`:

    def command(
        url: Annotated[str, Argument(metavar="URL", help=N_("The address to explain."))],
        state: State = None,  # shared options are in `parameters`
    ) -> Exit:
        output.result({"listed": True}, [_("It is listed.")])
        return Exit.DONE

The frame owns `--json`, `--lang`, `--verbose` and `--help`. A command prints only through
`output`, and fails by raising `SitecombError`.
"""

import sys
from collections.abc import Sequence

from crawler import memory
from crawler.cli import commands, output
from crawler.errors import Exit, SitecombError
from crawler.i18n import _


def main(arguments: Sequence[str] | None = None) -> int:
    memory.tune()
    try:
        return commands.dispatch(sys.argv[1:] if arguments is None else arguments)
    except SitecombError as error:
        return output.failure(str(error), error.exit_code)
    except KeyboardInterrupt:
        return output.failure(_("Interrupted. The next run goes on from here."), Exit.INTERRUPTED)
    except OSError as error:
        message = _("The system refused ({error}). Check the free space and the permissions.")
        return output.failure(message.format(error=error), Exit.FAILED)
    except Exception as error:
        import traceback

        output.say(*traceback.format_exc().splitlines())
        message = _("This is a fault in sitecomb ({error}). Please report it with the lines above.")
        return output.failure(message.format(error=type(error).__name__), Exit.FAILED)
