"""A slot is a place in a template, named by the last three of tag and first class."""

from functools import lru_cache

from turbohtml import Element, Node

_DEPTH = 3
_NO_DIGITS = str.maketrans("", "", "0123456789")


def slot_of(node: Node | None) -> str:
    """Such as `div.post > div.meta > span`. Stored state depends on these names."""
    steps: list[str] = []
    while isinstance(node, Element) and len(steps) < _DEPTH:
        steps.append(step_name(node.tag, node.attr("class")))
        node = node.parent
    return " > ".join(reversed(steps))


@lru_cache(maxsize=8192)
def step_name(tag: str, classes: str | None) -> str:
    """Digits are dropped, because templates put ids in class names."""
    first = (classes or "").split(maxsplit=1)
    return f"{tag}.{first[0].translate(_NO_DIGITS)[:30]}" if first else tag
