"""Names for the arrays that plugins and the core exchange."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]
"""uint8 pixels: (height, width) for one plane or a mask, (height, width, 3) for RGB."""

Size: TypeAlias = tuple[int, int]
"""Width and height in pixels."""

Arrays: TypeAlias = dict[str, NDArray[Any]]
"""What a plugin has learned, as plain numeric arrays. It is stored without pickling."""
