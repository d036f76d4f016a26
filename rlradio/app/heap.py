"""Makes glibc give freed memory back. Left alone, it keeps each thread's peak for good."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_BYTES = 8 << 20
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_glibc = _libc if hasattr(_libc, "malloc_trim") else None


def share_one_heap() -> None:
    """Call it before any thread starts."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)
        # Each libVLC stream reserves 12 MB and uses little of it. In the heap it would keep
        # resident whatever pages it landed on, so it must always get fresh ones.
        _glibc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        # Setting that also stops this one from adapting, and its default trims at every 128 kB.
        _glibc.mallopt(_M_TRIM_THRESHOLD, _LARGE_BYTES)


def release_freed() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
