"""All that a plugin may import. `__init__.pyi` lists the names.

They load on first use, so that `edged --help` does not wait for NumPy and OpenCV.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
