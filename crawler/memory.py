"""Tunes memory management for a process of sitecomb's own. The Python API leaves it alone."""

import gc

_THRESHOLD = 20_000


def tune() -> None:
    # At the usual threshold, collections take a sixth of the time that the imports do.
    gc.set_threshold(_THRESHOLD)
    # Once glibc has freed a block this large, it stops handing each page's buffers back to the
    # system, only to fault them in again (M_MMAP_THRESHOLD in mallopt(3)). No byte is touched.
    bytes(8 << 20)


def freeze_imports() -> None:
    """Keep collections off what is loaded so far. Those at exit would take a fifth of a second."""
    is_tuned = gc.get_threshold()[0] == _THRESHOLD
    if is_tuned and not gc.get_freeze_count():
        gc.freeze()
