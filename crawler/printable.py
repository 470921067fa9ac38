"""Text from a site or a user, made safe to show as one line."""

import re

# Control characters, line breaks, and the marks that reverse the direction of what follows.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# A spreadsheet computes a cell that starts with one of these, in either width.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def spreadsheet_text(text: str) -> str:
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
