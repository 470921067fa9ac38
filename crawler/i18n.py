"""Messages in the user's language, from the gettext catalogue."""

import gettext
from functools import cache
from pathlib import Path

_LOCALES = Path(__file__).parent / "locale"
_chosen: str | None = None


def set_language(language: str | None) -> None:
    """Use `language` ("en" or "zh") from now on; None follows the locale."""
    global _chosen
    _chosen = language


@cache
def _catalogue(language: str | None) -> gettext.NullTranslations:
    return gettext.translation(
        "sitecomb", _LOCALES, [language] if language else None, fallback=True
    )


def language_tag() -> str:
    """The language that messages come out in, as HTML's `lang` names it."""
    return _catalogue(_chosen).info().get("language", "en").replace("_", "-")


def _(message: str) -> str:
    return _catalogue(_chosen).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(_chosen).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message for the catalogue; `_` translates it when it is shown."""
    return message
