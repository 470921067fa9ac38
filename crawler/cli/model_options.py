"""Command-line options made from the fields of a model, so that each is written once."""

from collections.abc import Callable, Mapping
from inspect import Parameter, signature
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic.fields import FieldInfo
from typer import Option

from crawler.config.options import Model

Command = TypeVar("Command", bound=Callable[..., object])

_METAVARS = {
    "DIR": ("output", "state"),
    "FILE": ("seeds", "ca_file", "browser"),
    "GLOB": ("exclude", "include", "allow", "render_only"),
    "N": ("max_urls_per_file", "max_pages", "concurrency", "rate", "workers"),
    "TIME": ("max_time", "timeout"),
    "NAME": ("robots_as", "news"),
    "URL": ("public_url",),
    "HOST": ("render_allow",),
}


def options_of(model: type[Model]) -> Callable[[Command], Command]:
    """Fill a command's `**values` with an option for each field that has a description."""

    def decorate(command: Command) -> Command:
        own = {
            name: parameter
            for name, parameter in signature(command).parameters.items()
            if parameter.kind is not Parameter.VAR_KEYWORD
        }
        made = {
            name: _parameter(name, field)
            for name, field in model.model_fields.items()
            if field.description and name not in own
        }
        parameters = (own | made).values()
        vars(command)["__signature__"] = signature(command).replace(parameters=list(parameters))
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were on the line."""
    return {name: value for name, value in values.items() if value not in (None, [], ())}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _parameter(name: str, field: FieldInfo) -> Parameter:
    # Values stay text: the model judges them, and reports all mistakes at once.
    kind: Any = str
    metavar = next((word for word, names in _METAVARS.items() if name in names), "TEXT")
    if field.annotation is bool:
        kind = bool
    elif get_origin(field.annotation) is tuple:
        kind = list[str]
    elif get_origin(field.annotation) is Literal:
        metavar = "|".join(get_args(field.annotation))
    default = str(field.default) if field.default else False
    option = Option(flag(name), help=field.description, metavar=metavar, show_default=default)
    annotation = Annotated[kind | None, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
