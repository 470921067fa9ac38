"""Making an address that someone wrote, sound or not, fit to quote in a message."""

import re

_CREDENTIALS = re.compile(r"^([^/]*//)[^/?#]*@")


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub(r"\1", text) if "@" in text else text
