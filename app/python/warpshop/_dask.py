"""Dask arrays: each chunk, with the margin that the steps need, is run as a part of its whole picture."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import dask.array
from dask.array.overlap import ensure_minimum_chunksize
from dask.array.utils import meta_from_array

from . import _core
from ._layout import Layout, read_shape, result_axes
from ._libraries import SAMPLE_TYPES
from ._run import run


@dataclass(frozen=True)
class _Task:
    """What a worker does to a chunk. The steps travel as a recipe's text."""

    recipe: str
    is_stored: bool
    layout: Layout
    height_axis: int
    # Where the pictures are cut, from 0 to their size.
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    margin: tuple[int, int]

    def __call__(self, block: Any, block_id: tuple[int, ...] = ()) -> Any:
        steps = _core.Steps.read(self.recipe, "", self.is_stored)
        if len(self.rows) == len(self.columns) == 2:
            return run(steps, block, self.layout)
        row, column = block_id[self.height_axis : self.height_axis + 2]
        (top, bottom), (left, right) = self.rows[row : row + 2], self.columns[column : column + 2]
        (down, across), height, width = self.margin, self.rows[-1], self.columns[-1]
        given = max(top - down, 0), max(left - across, 0), min(bottom + down, height), min(right + across, width)
        return run(steps, block, self.layout, (height, width, given, (top, left, bottom, right)))


def _cuts(chunks: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(accumulate(chunks, initial=0))


def run_lazily(steps: _core.Steps, image: Any, layout: Layout) -> Any:
    axes, sizes = read_shape(image.shape, layout)
    source = sizes["h"], sizes["w"], sizes["c"], image.dtype.itemsize
    height, width, channels, sample_bytes = steps.result_form(source)
    made = result_axes(axes, layout, channels)
    on_gpu = hasattr(meta_from_array(image), "__cuda_array_interface__")

    # A margin comes from the next chunk alone. Chunks that are joined for it have new edges, which may need more.
    chunks = dict(zip(axes, image.chunks, strict=True)) | {"c": (sizes["c"],)}
    margin = (0, 0)
    while True:
        for axis, least in zip("hw", margin, strict=True):
            chunks[axis] = ensure_minimum_chunksize(max(least, 1), chunks[axis])
        rows, columns = _cuts(chunks["h"]), _cuts(chunks["w"])
        is_whole = len(rows) == len(columns) == 2
        margin = (0, 0) if is_whole else steps.margin(source, rows, columns, on_gpu)
        if margin[0] <= min(chunks["h"]) and margin[1] <= min(chunks["w"]):
            break
    image = image.rechunk(tuple(chunks[axis] for axis in axes))

    chunks["c"] = (channels,)
    if is_whole:
        chunks["h"], chunks["w"] = (height,), (width,)
    return dask.array.map_overlap(
        _Task(steps.write(), steps.is_stored, layout, made.index("h"), rows, columns, margin),
        image,
        depth={axes.index("h"): margin[0], axes.index("w"): margin[1]},
        boundary="none",
        trim=False,
        token="warpshop",
        chunks=tuple(chunks[axis] for axis in made),
        new_axis=None if made == axes else made.index("c"),
        meta=meta_from_array(image, len(made), SAMPLE_TYPES[sample_bytes]),
    )
