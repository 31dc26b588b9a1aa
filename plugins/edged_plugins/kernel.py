"""How every numba kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call, keep the result on disk, and run without the GIL.

    Kernels are serial, since numba's thread pools abort or hang beside other threads on ARM. A
    kernel calls only kernels of its own file, since the cache misses changes elsewhere.
    """
    return cast(F, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
