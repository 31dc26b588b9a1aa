"""Fixtures that many tests share."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.brokers", "tests.rtsp", "tests.running"]

# As the command line does. Pools that fight over two cores made some tests ten times slower.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

REAL_MODELS = os.environ.get("EDGED_MODELS")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """No test sees the developer's own state or models unless it asks for them."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg-state"))
    monkeypatch.setenv("EDGED_MODELS", str(tmp_path / "no-models"))


@pytest.fixture(scope="session")
def data():
    """The folder of real clips."""
    if not os.environ.get("EDGED_DATA"):
        pytest.skip("EDGED_DATA does not name the folder of real clips")
    return Path(os.environ["EDGED_DATA"])


@pytest.fixture(scope="session")
def models():
    """The folder of real pretrained models."""
    if not REAL_MODELS:
        pytest.skip("EDGED_MODELS does not name the folder of pretrained models")
    return Path(REAL_MODELS)
