"""Load one command, read its words with typer, and run it."""

from importlib import import_module

from typer import Typer, TyperException
from typer.core import TyperCommand
from typer.main import get_command

from crawler.cli import output
from crawler.errors import Exit, UsageError
from crawler.i18n import _


def invoke(name: str, purpose: str, words: list[str]) -> Exit:
    app = Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, add_help_option=False)(import_module(f"crawler.cli.{name}").command)
    command = get_command(app)
    assert isinstance(command, TyperCommand)
    if "--help" in words or "-h" in words:
        from crawler.cli.help import manual

        lines = manual(command, purpose)
        output.result({"help": lines}, lines)
        return Exit.DONE
    try:
        context = command.make_context(name, words, allow_extra_args=True)
    except TyperException as error:
        raise UsageError(_explain(error, command)) from None
    if context.args:
        # Not repeated, since they may be the rest of an unquoted header or password.
        message = _(
            "`sitecomb {command}` was given more words than it takes; "
            "put quotes around any value that holds a space or a *."
        )
        raise UsageError(message.format(command=name))
    with context:
        return Exit(command.invoke(context) or Exit.DONE)


def _explain(error: TyperException, command: TyperCommand) -> str:
    """Typer's own sentences are English only, and repeat values that may be secret."""
    from crawler.config.spelling import nearest

    options = {name: option for option in command.params for name in option.opts if name[0] == "-"}
    name, meant = getattr(error, "option_name", None), None
    if parameter := getattr(error, "param", None):
        name = parameter.opts[0] if parameter.opts[0] in options else parameter.display_name_raw
        message = (
            _("{name} cannot take this value; see `sitecomb {command} --help`.")
            if getattr(error, "message", "")
            else _("{name} is missing; see `sitecomb {command} --help`.")
        )
    elif name in options:
        is_flag = getattr(options[name], "is_flag", False)
        message = _("{name} takes no value.") if is_flag else _("{name} needs a value.")
    elif meant := nearest(name or "", [*options, "--json", "--lang", "--verbose", "--help"]):
        message = _("`sitecomb {command}` has no option {name}; did you mean {nearest}?")
    else:
        message = _("`sitecomb {command}` has no option {name}; see `sitecomb {command} --help`.")
    return message.format(command=command.name, name=name, nearest=meant)
