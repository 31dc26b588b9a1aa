"""Gives memory that is no longer needed back to the system."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core.event import install_recorder

RESTARTED = "EDGED_COMPILED"
"""Set in the environment, so that a cache which cannot be written causes no endless restarts."""


def release_memory() -> None:
    """glibc keeps what a model or a swapped part took, in pieces that the next one cannot use."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def restarting_if_compiled() -> Iterator[None]:
    """Start this process anew if kernels had to be compiled: the compiler never frees 140 MB."""
    with install_recorder("numba:compile") as compiled:
        yield
    if compiled.buffer and RESTARTED not in os.environ:
        os.execve(sys.executable, sys.orig_argv, os.environ | {RESTARTED: "1"})
