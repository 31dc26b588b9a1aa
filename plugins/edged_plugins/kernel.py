"""How every numba kernel is compiled, and kept on disk."""

import hashlib
import inspect
import logging
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

F = TypeVar("F", bound=Callable[..., Any])

SEAL_BYTES = hashlib.sha256().digest_size

log = logging.getLogger(__name__)

_sources: dict[Callable[..., Any], bytes] = {}
"""For each kernel, the hash of its file as it was imported."""


def kernel(function: F) -> F:
    """Compile on first call, keep the result on disk, and run without the GIL.

    Kernels are serial, since numba's thread pools abort or hang beside other threads on ARM. A
    kernel is compiled again once its file, or a kernel or constant that it names, has changed.
    """
    _sources[function] = hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).digest()
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:
        _warn_once("no folder for them can be written; name one in NUMBA_CACHE_DIR")
    return cast(F, compiled)


@cache
def _warn_once(cause: str | None) -> None:
    log.warning("compiled kernels are not kept, so every start is slow: %s", cause)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _ingredients(function: Callable[..., Any], seen: set[object]) -> Iterator[bytes]:
    """All that is compiled into a kernel: its file, and the kernels and constants that it names."""
    seen.add(function)
    yield _sources.get(function, b"")
    for name in _names(function.__code__):
        value = function.__globals__.get(name)
        if (callee := getattr(value, "py_func", None)) and callee not in seen:
            yield from _ingredients(callee, seen)
        elif isinstance(value, np.ndarray):
            yield value.tobytes()
        elif isinstance(value, int | float | tuple | np.generic):
            yield repr(value).encode()


class _SealedFiles:
    """One file for each signature, led by a hash of its content and of all that it was made from.

    Numba's own files have no such check: after a power cut they raise, or crash the process.
    """

    def __init__(self, function: Callable[..., Any], folder: str) -> None:
        self._function, self._folder = function, Path(folder)

    def _path(self, key: tuple[Any, ...]) -> Path:
        signature_and_cpu = hashlib.sha256(repr(key[:2]).encode()).hexdigest()[:16]
        module = self._function.__module__.rpartition(".")[2]
        return self._folder / f"{module}.{self._function.__name__}-{signature_and_cpu}.nbc"

    def _seal(self, key: tuple[Any, ...], content: bytes) -> bytes:
        tools = repr((key, sys.version_info, numba.__version__, np.__version__)).encode()
        made_from = b"".join(_ingredients(self._function, set()))
        return hashlib.sha256(tools + made_from + content).digest()

    def load(self, key: tuple[Any, ...]) -> Any:
        try:
            stored = self._path(key).read_bytes()
        except OSError:
            return None
        seal, content = stored[:SEAL_BYTES], stored[SEAL_BYTES:]
        return pickle.loads(content) if seal == self._seal(key, content) else None

    def save(self, key: tuple[Any, ...], compiled: Any) -> None:
        path, content = self._path(key), dumps(compiled)
        path.unlink(missing_ok=True)  # It may be another user's.
        path.write_bytes(self._seal(key, content) + content)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(function, self.cache_path)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _warn_once(error.strerror)
