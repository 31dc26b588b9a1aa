"""Gives freed memory back to the system."""

import ctypes
import gc


def release_memory() -> None:
    """glibc keeps what a model or a swapped part took, in pieces that the next one cannot use."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
