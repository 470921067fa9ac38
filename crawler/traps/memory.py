"""Memory that stays bounded however long a crawl runs."""

from typing import Generic, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Recent(Generic[_Key, _Value]):
    """A mapping that keeps at least the last `size` keys written, and at most twice as many."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._young: dict[_Key, _Value] = {}
        self._old: dict[_Key, _Value] = {}

    def get(self, key: _Key) -> _Value | None:
        value = self._young.get(key)
        return self._old.get(key) if value is None else value

    def swap(self, key: _Key, value: _Value) -> _Value | None:
        """Store `value`, and return the one that it replaces."""
        earlier = self._young.get(key)
        if earlier is None:
            earlier = self._old.get(key)
            if len(self._young) >= self._size:
                self._old, self._young = self._young, {}
        self._young[key] = value
        return earlier
