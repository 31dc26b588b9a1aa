"""RGB pixels to and from picture files."""

import cv2
import numpy as np

from edged.nouns.arrays import Image

QUALITY = 90
"""Of JPEG: a crop takes about 4 kB, and a classifier sees no difference."""


def to_jpeg(rgb: Image, quality: int = QUALITY) -> bytes:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(data: bytes) -> Image:
    """The pixels of a JPEG, or of any other file that OpenCV reads. Raises ValueError."""
    try:
        rgb = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB) if data else None
    except cv2.error:
        raise ValueError("it has too many pixels, or is damaged") from None
    if rgb is None:
        raise ValueError("it is not a picture that can be read")
    return rgb
