"""Options that may hold a secret can come from the environment, which `ps` does not show."""

import os
from collections.abc import Container

VARIABLES = {"auth": "SITECOMB_AUTH", "header": "SITECOMB_HEADER", "state": "SITECOMB_STATE"}


def from_environment(keys: Container[str]) -> dict[str, str | list[str]]:
    """Those of `keys` that a variable sets. SITECOMB_HEADER holds one header a line."""
    return {
        key: [line for line in text.splitlines() if line.strip()] if key == "header" else text
        for key, variable in VARIABLES.items()
        if key in keys and (text := os.environ.get(variable, "").strip())
    }
