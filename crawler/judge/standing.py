"""Where a page stands while the verdicts are being worked out: a byte for each page id."""

from enum import IntEnum


class Standing(IntEnum):
    UNKNOWN = 0
    IN = 1
    OUT = 2
    AS_PUBLISHED = 3
    """Listed, with no answer since that can be believed."""
