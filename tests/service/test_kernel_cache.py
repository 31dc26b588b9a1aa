"""Kernels compile once, and nothing that happens to their cache stops or misleads edged."""

import importlib
import shutil
import sys

import numba
import pytest

from edged_plugins.kernel import _warn_once

INNER = """
from edged_plugins.kernel import kernel
STEP = {step}

@kernel
def scaled(x):
    return x * {factor}
"""
OUTER = """
from edged_plugins.kernel import kernel
from tiny_inner import STEP, scaled

@kernel
def answer(x):
    return scaled(x) + STEP
"""


class Package:
    """Two files of kernels with a cache folder of their own."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        (folder / "tiny_outer.py").write_text(OUTER)
        self.release(factor=2, step=1)

    def release(self, **values):
        (self.folder / "tiny_inner.py").write_text(INNER.format(**values))

    def start(self, x=10):
        """Import it as a new process would. Gives the answer, and whether it had to compile."""
        importlib.invalidate_caches()
        answer = importlib.import_module("tiny_outer").answer
        result = answer(x), bool(answer.stats.cache_misses)
        del sys.modules["tiny_outer"], sys.modules["tiny_inner"]
        return result

    @property
    def files(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]


@pytest.fixture
def package(tmp_path, monkeypatch):
    package = Package(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(package.cache))
    numba.core.config.reload_config()
    _warn_once.cache_clear()
    yield package
    monkeypatch.undo()
    numba.core.config.reload_config()


def test_each_signature_compiles_once(package):
    assert [package.start(), package.start(0.25)] == [(21, True), (1.5, True)]
    assert [package.start(), package.start(0.25)] == [(21, False), (1.5, False)]


@pytest.mark.parametrize(
    ("change", "expected"), [({"factor": 3, "step": 1}, 31), ({"factor": 2, "step": 5}, 25)]
)
def test_an_upgrade_of_another_file_is_noticed_and_leaves_no_litter(package, change, expected):
    package.start()
    before = package.files
    package.release(**change)
    assert [package.start(), package.start()] == [(expected, True), (expected, False)]
    assert sorted(package.files) == sorted(before)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:200] + bytes(1000) + content[1200:],
    ],
    ids=["emptied", "cut short", "zeroed machine code"],
)
def test_a_damaged_cache_heals(package, damage):
    package.start()
    assert len(package.files) == 2
    for file in package.files:
        file.write_bytes(damage(file.read_bytes()))
    assert [package.start(), package.start()] == [(21, True), (21, False)]


def test_a_cache_that_refuses_the_files_costs_one_warning(package, caplog):
    package.start()
    for file in package.files:
        file.unlink()
        file.mkdir()
    assert package.start() == (21, True)
    assert caplog.text.count("every start is slow") == 1
    shutil.rmtree(package.cache)
    assert [package.start(), package.start()] == [(21, True), (21, False)]


def test_kernels_run_with_nowhere_to_write(package, monkeypatch, caplog):
    monkeypatch.setenv("XDG_CACHE_HOME", str(package.cache))
    for folder in package.cache, package.folder / "__pycache__":
        folder.touch()
    assert package.start() == (21, True)
    assert caplog.text.count("NUMBA_CACHE_DIR") == 1
