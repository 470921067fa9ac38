"""Messages in the user's language, from the gettext catalogue."""

import os
import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

CATALOGUES = {"en": None, "zh": Path(__file__).parent / "locale" / "zh_CN.po"}
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_chosen: str | None = None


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


def _(message: str) -> str:
    # To gettext, the empty message means the catalogue's header.
    return message and _translations().gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations().ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message for the catalogue; `_` translates it when it is shown."""
    return message
