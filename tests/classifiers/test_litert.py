import numpy as np
import pytest

from edged import EdgedError
from edged_plugins.litert import Network
from tests.tiny_models import constant_model, embedding_model

ORANGE = np.full((50, 30, 3), (255, 128, 0), np.uint8)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "float32"])
def test_every_type_of_model_sees_the_same_picture_and_prints_nothing(tmp_path, dtype, capfd):
    network = Network(embedding_model(tmp_path / "m.tflite", dtype, cells=1))
    assert (network.size, network.shapes) == ((16, 16), [(1, 3)])
    assert network.run(ORANGE)[0][0] == pytest.approx([1, 0, -1], abs=0.01)
    assert capfd.readouterr().err == ""


def test_float_model_gets_the_range_that_it_expects(tmp_path):
    network = Network(embedding_model(tmp_path / "m.tflite", "float32", cells=1), (0, 255))
    assert network.run(ORANGE)[0][0] == pytest.approx([255, 128, 0])


def test_grey_model_takes_colour_crops(tmp_path):
    network = Network(embedding_model(tmp_path / "m.tflite", cells=1, channels=1))
    assert network.run(ORANGE)[0][0] == pytest.approx([(151 - 128) / 128], abs=0.01)


def test_outputs_keep_their_order_and_names(tmp_path):
    network = Network(constant_model(tmp_path / "m.tflite", {"b": [[1.0, 2.0]], "a": [3.0]}))
    assert network.names == ["b", "a"]
    assert [output.tolist() for output in network.run(ORANGE)] == [[[1, 2]], [3]]


@pytest.mark.parametrize("content", [None, b"", b"<html>Not found</html>"])
def test_unreadable_model_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "m.tflite").write_bytes(content)
    with pytest.raises(EdgedError, match=r"m\.tflite"):
        Network(tmp_path / "m.tflite")


def test_model_that_takes_no_picture_is_refused(tmp_path):
    with pytest.raises(EdgedError, match=r"takes \[1, 100\] as uint8"):
        Network(constant_model(tmp_path / "m.tflite", {"a": [1.0]}, shape=(1, 100)))
