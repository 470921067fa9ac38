"""Kinds of value in options. A complaint never repeats the value, which may be a secret."""

import os
import re
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, SecretStr, ValidationInfo

from crawler.i18n import _

_T = TypeVar("_T")

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_DURATION_PART = r"(\d{1,9}(?:\.\d{1,9})?) ?([smhd]) ?"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+:.*", re.ASCII)
_RESOLVE = re.compile(r"[^\s:/]+:\d{1,5}:[\da-fA-F.:,\[\]]+")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(_("Give a number."))
    return value


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return _not_a_flag(value)
    text = value.strip().lower()
    text += "s" * text.replace(".", "").isdecimal()
    if not re.fullmatch(f"(?:{_DURATION_PART})+", text):
        raise ValueError(_("Give a length of time such as 90s, 30m or 2h."))
    return sum(float(size) * _SECONDS[unit] for size, unit in re.findall(_DURATION_PART, text))


def _line(text: str) -> str:
    if _CONTROL.search(text):
        raise ValueError(
            _(
                "It holds a line break or another control character. In sitecomb.toml, "
                "a value with backslashes needs single quotes, as in 'D:\\www'."
            )
        )
    if not text.strip():
        raise ValueError(_("It is empty. Give a value or leave it out."))
    return text.strip()


def _path(value: object, info: ValidationInfo) -> object:
    """Absolute, so that it means the same to a child process and to a later command."""
    if not isinstance(value, str | Path):
        return value
    text = _line(str(value))
    if re.match(r"https?:/", text, re.IGNORECASE):
        raise ValueError(_("This is a web address. Give a path on this machine."))
    if os.name != "nt" and re.match(r"[A-Za-z]:[\\/]|.*\\", text):
        raise ValueError(_("This is a Windows path. Give a path on this machine, with /."))
    try:
        os.fsencode(path := Path(text).expanduser())
    except UnicodeError:
        raise ValueError(_("This locale cannot spell the path. Set LC_ALL=C.UTF-8.")) from None
    except RuntimeError:
        raise ValueError(_("The home folder that ~ names is unknown. Give a full path.")) from None
    return ((info.context or {}).get("folder", Path()) / path).absolute()


def _state(text: str, info: ValidationInfo) -> str:
    if text.startswith(("postgresql://", "postgres://")):
        return text
    # A mistyped address must not become a folder with the password in its name.
    if re.search(r"://|^postgres(ql)?:|\bpassword ?=", text):
        raise ValueError(_("Give a folder or a postgresql:// address."))
    return str(_path(text, info))


def _web_address(text: str) -> str:
    try:
        parts = urlsplit(text)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or "@" in parts.netloc or re.search(r"[?#]|\.(xml|txt|gz)$", text):
        raise ValueError(_("Give the full address of a folder, such as https://example.com/maps/."))
    return text


def _header(secret: SecretStr) -> SecretStr:
    text = _line(secret.get_secret_value())
    if not _HEADER.fullmatch(text):
        raise ValueError(_("Write a header as 'Name: value'."))
    return SecretStr(text)


def _login(secret: SecretStr) -> SecretStr:
    if ":" not in _line(secret.get_secret_value()):
        raise ValueError(_("Write it as USER:PASSWORD."))
    return secret


def _resolve(text: str) -> str:
    if not _RESOLVE.fullmatch(text):
        raise ValueError(_("Write it as HOST:PORT:ADDRESS, such as example.com:443:192.0.2.7."))
    return text


Many = Annotated[tuple[_T, ...], BeforeValidator(_listed)]
"""A list, for which a single string may stand."""
Count = Annotated[int, BeforeValidator(_not_a_flag)]
Number = Annotated[float, BeforeValidator(_not_a_flag)]
Duration = Annotated[float, BeforeValidator(_seconds)]
Line = Annotated[str, AfterValidator(_line)]
LocalPath = Annotated[Path, BeforeValidator(_path)]
StatePlace = Annotated[Line, AfterValidator(_state)]
WebAddress = Annotated[Line, AfterValidator(_web_address)]
Header = Annotated[SecretStr, AfterValidator(_header)]
Login = Annotated[SecretStr, AfterValidator(_login)]
Resolve = Annotated[Line, AfterValidator(_resolve)]
