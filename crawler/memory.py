"""Tunes memory management for a process of sitecomb's own. The Python API leaves it alone."""

import gc


def tune() -> None:
    # At the usual threshold, collections take a sixth of the time that the imports do.
    gc.set_threshold(20_000)
    # Once glibc has freed a block this large, it stops handing each page's buffers back to the
    # system, only to fault them in again (M_MMAP_THRESHOLD in mallopt(3)). No byte is touched.
    bytes(8 << 20)
