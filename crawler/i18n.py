"""Messages in the user's language, from the gettext catalogue.

A `Message` also remembers its id and fields. `pack` turns it into text of no language for the
state, and `unpack` translates that for whoever reads it later.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple, Self, TypeVar, cast

T = TypeVar("T")

CATALOGUES = {"en": None, "zh": Path(__file__).parent / "locale" / "zh_CN.po"}
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_chosen: str | None = None

_FORMATTER = Formatter()
_START, _END = "\x1e", "\x1f"
_PACKED = re.compile(f"{_START}([^{_START}{_END}]*){_END}")
_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
# A site's text can imitate a packed message, so what one may expand to is bounded.
_MOST_FIELDS = 32
_LONGEST = 20_000


def set_language(language: str | None) -> None:
    """Use `language` ("en", "zh", "zh-CN") from now on; None follows the locale."""
    global _chosen
    _chosen = language
    _translations.cache_clear()


def language_of(locale: str) -> str:
    """The language in a name such as zh_CN.UTF-8 or zh-Hans."""
    return re.split(r"[-_.@]", locale.lower())[0]


@cache
def _translations() -> NullTranslations:
    wishes = _chosen or next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), "")
    languages = map(language_of, wishes.split(":"))
    catalogue = next((CATALOGUES[each] for each in languages if each in CATALOGUES), None)
    if catalogue is None:
        return NullTranslations()

    from polib import pofile

    # Compiled in memory, so that there is no .mo file to go stale.
    return GNUTranslations(BytesIO(pofile(str(catalogue), encoding="utf-8").to_binary()))


def language_tag() -> str:
    """The language that messages come out in, as HTML's `lang` names it."""
    return _translations().info().get("language", "en").replace("_", "-")


class _Phrase(NamedTuple):
    """One entry of the catalogue, and what fills it."""

    id: str
    fields: "dict[str, list[_Part]] | None" = None
    """Already formatted, by what stands between the braces. None until `format` is called."""
    plural: str | None = None
    number: int = 1


_Part = str | _Phrase


class Message(str):
    """Translated text. `format`, `+`, `joined`, `edited` and the `str` of an error keep its
    parts; anything else, such as an f-string, gives a plain `str` in the current language.
    """

    parts: list[_Part]

    @classmethod
    def of(cls, parts: list[_Part], text: str | None = None) -> Self:
        message = cls(_render(parts) if text is None else text)
        message.parts = parts
        return message

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        # Another kind of text, such as Jinja's Markup, has its own rules for adding.
        return joined("", (self, other)) if type(other) in (str, Message) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined("", (other, self))

    def format(self, /, *args: object, **fields: object) -> str:
        return super().format(*args, **fields) if args else self.format_map(fields)

    def format_map(self, fields: Any, /) -> str:
        text = super().format_map(fields)
        match self.parts:
            case [_Phrase(fields=None) as phrase]:
                return Message.of([phrase._replace(fields=_fields_used(phrase, fields))], text)
        return text


def _fields_used(phrase: _Phrase, values: Mapping[str, object]) -> dict[str, list[_Part]]:
    used = {}
    for field in filter(None, _FIELD.findall(phrase.id + (phrase.plural or ""))):
        name, _colon, spec = field.partition(":")
        name, _mark, conversion = name.partition("!")
        value = _FORMATTER.get_field(name, (), values)[0]
        used[field] = _parts(format(_FORMATTER.convert_field(value, conversion or None), spec))
    return used


def _parts(text: str) -> list[_Part]:
    return text.parts if isinstance(text, Message) else [text]


def _render(parts: list[_Part]) -> str:
    return "".join(part if isinstance(part, str) else _translate(part) for part in parts)


def _translate(phrase: _Phrase) -> str:
    if phrase.plural:
        template = _translations().ngettext(phrase.id, phrase.plural, phrase.number)
    else:
        # To gettext, the empty message means the catalogue's header.
        template = phrase.id and _translations().gettext(phrase.id)
    if phrase.fields is None:
        return template
    fields = {field: _render(parts) for field, parts in phrase.fields.items()}

    def fill(found: re.Match[str]) -> str:
        return fields[found[1]] if found[1] else found[0][0]

    return _FIELD.sub(fill, template, count=_MOST_FIELDS)[:_LONGEST]


def _(message: str) -> str:
    return Message.of([_Phrase(message)])


def ngettext(singular: str, plural: str, count: int) -> str:
    return Message.of([_Phrase(singular, None, plural, count)])


def N_(message: str) -> str:
    """Mark a message for the catalogue; `_` translates it when it is shown."""
    return message


def joined(separator: str, texts: Iterable[str]) -> str:
    """`separator.join(texts)`, for messages that may be stored."""
    texts = list(texts)
    if not any(isinstance(text, Message) for text in texts):
        return separator.join(texts)
    parts = [part for text in texts for part in (*_parts(separator), *_parts(text))]
    return Message.of(
        [part for part in parts[len(_parts(separator)) :] if part], separator.join(texts)
    )


def edited(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to all that is not the catalogue's, as to shorten it or to hide a secret."""

    def edit(part: _Part) -> _Part:
        if isinstance(part, str):
            return change(part)
        fields = part.fields and {name: [*map(edit, parts)] for name, parts in part.fields.items()}
        return part._replace(fields=fields)

    return Message.of([*map(edit, text.parts)]) if isinstance(text, Message) else change(text)


def pack(data: T) -> T:
    """Text, or lists and dicts that hold text, with each message as its id and fields."""
    return _with_texts(data, _pack_text)


def unpack(data: T) -> T:
    """What `pack` gave, in the current language. All other text stays as it is."""
    return _with_texts(data, _unpack_text)


def _with_texts(data: T, convert: Callable[[str], str]) -> T:
    if isinstance(data, str):
        return cast(T, convert(data))
    if isinstance(data, dict):
        return cast(T, {key: _with_texts(value, convert) for key, value in data.items()})
    if isinstance(data, list | tuple):
        return cast(T, [_with_texts(item, convert) for item in data])
    return data


def _pack_text(text: str) -> str:
    if not isinstance(text, Message):
        return text
    return "".join(
        part if isinstance(part, str) else _START + json.dumps(part) + _END for part in text.parts
    )


def _unpack_text(text: str) -> str:
    if _START not in text:
        return text
    pieces = _PACKED.split(text)
    try:
        pieces[1::2] = [_part_from_json(json.loads(piece)) for piece in pieces[1::2]]
        return Message.of([piece for piece in pieces if piece])
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
        return text


def _part_from_json(data: Any) -> _Part:
    if isinstance(data, str):
        return data
    id, fields, plural, number = data
    fields = fields and {name: [*map(_part_from_json, parts)] for name, parts in fields.items()}
    return _Phrase(id, fields, plural, number)
