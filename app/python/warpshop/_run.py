"""Runs steps on an array."""

from __future__ import annotations

from typing import Any

from . import _core
from ._layout import Layout, read_shape, result_axes
from ._libraries import Dask, library_of


def run(steps: _core.Steps, image: Any, layout: Layout, chunk: _core.Chunk | None = None) -> Any:
    library = library_of(image.__class__)
    image = library.readable(image)
    sample_bytes = library.sample_bytes(image)
    axes, sizes = read_shape(image.shape, layout)
    if isinstance(library, Dask):
        from ._dask import run_lazily

        return run_lazily(steps, image, layout)

    height, width = chunk[:2] if chunk else (sizes["h"], sizes["w"])
    sizes["h"], sizes["w"], sizes["c"], sample_bytes = steps.result_form((height, width, sizes["c"], sample_bytes))
    if chunk:
        top, left, bottom, right = chunk[3]
        sizes["h"], sizes["w"] = bottom - top, right - left
    made = result_axes(axes, layout, sizes["c"])
    result = library.empty(image, [sizes[axis] for axis in made], sample_bytes)
    if sizes["n"]:
        steps.run(library.export(image), axes, library.export(result), made, library.stream(image), chunk)
    return result
