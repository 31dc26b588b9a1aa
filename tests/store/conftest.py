import pytest

from edged.store.store import Store


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "state") as store:
        yield store
