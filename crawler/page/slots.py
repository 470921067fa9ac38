"""A slot is a place in a template, named by the last three of tag and first class."""

from functools import lru_cache
from itertools import islice

from turbohtml import Element, Node

LONGEST_CLASS = 100
"""What is passed on of the attribute, so that the cache stays small."""
_DEPTH = 3
_NO_DIGITS = str.maketrans("", "", "0123456789")


def slot_of(node: Node | None) -> str:
    """Such as `div.post > div.meta > span`. Stored state depends on these names."""
    slot = ""
    for each in reversed([node, *islice(node.ancestors, _DEPTH - 1)] if node else []):
        if isinstance(each, Element):
            slot = child_slot(slot, each.tag, (each.attr("class") or "")[:LONGEST_CLASS])
    return slot


@lru_cache(maxsize=16384)
def child_slot(parent: str, tag: str, classes: str) -> str:
    """Digits are dropped, because templates put ids in class names."""
    # Themes fill the classes of these two with the page's kind and name.
    first = [] if tag in ("html", "body") else classes.split(maxsplit=1)
    step = f"{tag[:30]}.{first[0].translate(_NO_DIGITS)[:30]}" if first else tag[:30]
    return " > ".join([*parent.split(" > ")[1 - _DEPTH :], step]) if parent else step
