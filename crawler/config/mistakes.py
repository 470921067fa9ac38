"""What a model refused, as sentences that name the key and never repeat the value."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from crawler.config.spelling import nearest
from crawler.i18n import N_, _

_BY_TYPE = {
    "missing": N_("It is missing. Add it."),
    "literal_error": N_("Give one of {expected}."),
    "greater_than": N_("Give a number above {gt:g}."),
    "greater_than_equal": N_("Give a number of at least {ge:g}."),
    "less_than_equal": N_("Give a number of at most {le:g}."),
    "finite_number": N_("Give a number."),
}
_BY_KIND = {
    "int": N_("Give a whole number."),
    "float": N_("Give a number."),
    "bool": N_("Give true or false."),
    "string": N_("Give one piece of text, in quotes."),
    "path": N_("Give one piece of text, in quotes."),
    "tuple": N_("Give a list, in square brackets."),
    "model": N_("Give a table of keys and values."),
}


class Mistake(NamedTuple):
    place: tuple[str | int, ...]
    """The key, then the position in its list and the key there."""
    advice: str

    def sentence(self, spell: Callable[[str], str] = str) -> str:
        key, *inner = self.place
        steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in inner)
        return f"{spell(str(key))}{''.join(steps)}: {self.advice}"


def mistakes_in(error: ValidationError, model: type[BaseModel]) -> Iterator[Mistake]:
    for details in error.errors():
        place = details["loc"]
        if isinstance(place[-1], int) and place[-1] == 0:
            place = place[:-1]
        yield Mistake(place, _advice(details, model))


def unknown_key(key: str, valid: list[str]) -> str:
    if meant := nearest(key, valid):
        return _("There is no such key; did you mean {nearest}?").format(nearest=meant)
    return _("There is no such key. Remove it.")


def _advice(details: ErrorDetails, model: type[BaseModel]) -> str:
    kind, context = details["type"], details.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if kind == "extra_forbidden":
        *outer, key = details["loc"]
        return unknown_key(str(key), _keys_at(model, outer))
    if kind == "literal_error":
        context = {"expected": context["expected"].replace("'", "").replace(" or ", ", ")}
    message = _BY_TYPE.get(kind) or _BY_KIND.get(kind.partition("_")[0])
    return _(message).format(**context) if message else _("This value cannot be used.")


def _keys_at(model: Any, steps: list[str | int]) -> list[str]:
    for step in steps:
        model = get_args(model)[0] if isinstance(step, int) else model.model_fields[step].annotation
    return list(model.model_fields)
