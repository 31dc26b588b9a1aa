"""The files that `edged models fetch` knows, each pinned by commit, size and hash.

All are Google's, under Apache-2.0.
"""

from typing import NamedTuple


class File(NamedTuple):
    name: str
    origin: str
    """The address of the folder that holds it."""
    size: int
    """In bytes."""
    sha256: str


class Entry(NamedTuple):
    summary: str
    files: tuple[File, ...]
    default: bool = False
    """Whether it is fetched when no name is given."""


_SUPPORT = (
    "https://raw.githubusercontent.com/tensorflow/tflite-support/"
    "dd3362ea685bb7ab1f7268c81ec567d3b720ae57/tensorflow_lite_support/cc/test/testdata/task/vision"
)
_CORAL = (
    "https://raw.githubusercontent.com/google-coral/test_data/"
    "104342d2d3480b3e66203073dac24f4e2dbb4c41"
)
_LITERT = (
    "https://huggingface.co/litert-community/efficientdet/resolve/"
    "971d935f3679eabbcce7b4d3733f351d403ff2b9"
)
_SSD = File(
    "coco_ssd_mobilenet_v1_1.0_quant_2018_06_29.tflite",
    _SUPPORT,
    4_185_023,
    "61d598093ed03ed41aa47c3a39a28ac01e960d6a810a5419b9a5016a1e9c469b",
)
_COCO_LABELS = File(
    "coco_labels.txt",
    _CORAL,
    661,
    "dc183f003fc753c4c43fae6fdf7f387559449573f13fa32e517fb7453fd380f1",
)
_QUARTER = File(
    "mobilenet_v1_0.25_128_quant.tflite",
    _CORAL,
    525_598,
    "cb273c23ee76374b05b9583177e28aa19744858a7679c56a250e83d0333da785",
)
_HALF = File(
    "mobilenet_v1_0.5_160_quant.tflite",
    _CORAL,
    1_392_846,
    "3cc6d2ca460abd2e0f699a6d0d2550c6b61c6e3b0e27a3616e384ea74cb86f43",
)
_V2 = File(
    "tf2_mobilenet_v2_1.0_224_ptq.tflite",
    _CORAL,
    4_070_174,
    "5d3137241276e79c86d14a74fe43581398ae0e815191d3dba45495b810840e8c",
)
_IMAGENET_LABELS = File(
    "imagenet_labels.txt",
    _CORAL,
    21_686,
    "b8aaeb5630c62626a7d124a05c0e14230a7ffdd2136a31d0190a4fb71c1d82f1",
)
_EFFICIENTDET = File(
    "efficientdet_lite0_detection.tflite",
    _LITERT,
    4_561_184,
    "33a3b622c7cac0762f96089353cd61495f3e993968d133af7871bfc2d5396704",
)

CATALOGUE = {
    "ssd": Entry("Detector: SSD MobileNet v1, trained on COCO", (_SSD, _COCO_LABELS), True),
    "mobilenet": Entry("Embeddings: MobileNet v1 0.5, 160 px", (_HALF, _IMAGENET_LABELS), True),
    "mobilenet-small": Entry("Embeddings: MobileNet v1 0.25, 128 px", (_QUARTER, _IMAGENET_LABELS)),
    "mobilenet-v2": Entry("Embeddings: MobileNet v2, 224 px", (_V2, _IMAGENET_LABELS)),
    "efficientdet": Entry("Detector: EfficientDet-Lite0, untested with edged", (_EFFICIENTDET,)),
}
