"""Warpshop's filters for NumPy, CuPy, PyTorch, JAX and Dask arrays.

    soft = warpshop.gaussian(image, sigma=8)
    edges = warpshop.apply(image, "box:radius=2", "sobel", layout="chw")
    print_ready = warpshop.Recipe.load("look.json")(image)

There is a function for each filter. It runs where the array lies, and gives a new array of the same kind.
"""

from . import _core, _filters
from ._filters import *  # noqa: F403
from ._recipe import Recipe, apply

__version__: str = _core.version
build: str = _core.build
"""The CUDA runtime and the architectures that are built in."""


def release_memory() -> None:
    """Frees the working memory that is kept from call to call, on the host and on every GPU."""
    _core.release_memory()


__all__ = ["Recipe", "apply", "build", "release_memory"]
__all__ += _filters.__all__
