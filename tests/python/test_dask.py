"""Chunks give the whole picture's result."""

import os
import resource

import dask.array
import numpy as np
import pytest
from libraries import DTYPES, noise, open_library

import warpshop

STROKE = {"shape": "brush", "strokes": [{"radius": 0.05, "points": [[0.1, 0.1], [0.9, 0.8]]}]}
EDGES = {"shape": "tones", "low": 0.4, "high": 1, "feather": 0.1}


@pytest.fixture(params=["numpy-cpu", pytest.param("cupy-cuda", marks=pytest.mark.gpu)])
def library(request):
    return open_library(request.param)


def check_chunks(library, picture, chunks, *steps, layout="hwc"):
    image = library.put(picture)
    whole = library.get(warpshop.apply(image, *steps, layout=layout))
    lazy = warpshop.apply(dask.array.from_array(image, chunks, name=False), *steps, layout=layout)
    assert isinstance(lazy, dask.array.Array)
    assert (lazy.shape, lazy.dtype) == (whole.shape, whole.dtype)
    if library.device == "cuda" and "box" in str(steps):
        # Its sums of floats round by where they begin.
        error = np.abs(library.get(lazy.compute()).astype("float64") - whole)
        assert error.max() <= (1e-5 if whole.dtype == "float32" else 1)
    else:
        library.check(lazy.compute(), image, whole)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    "steps",
    [
        ["invert"],
        ["gaussian:sigma=12"],
        ["box:radius=2", "sobel"],
        ["box:radius=9,iterations=2,border=mirror", "median:radius=2", "unsharp", "bilateral"],
        ["vignette", "grain", "depth:bits=8"],
        ["pixelate:size=23", "draw:thickness=0.02"],
        ["heal:spots=0.35/0.36/0.04"],
        [{"filter": "gaussian", "mask": [STROKE]}, {"steps": [{"filter": "invert"}], "mask": [EDGES]}],
    ],
    ids=str,
)
def test_there_are_no_seams(library, steps, dtype):
    check_chunks(library, noise((203, 301, 3), dtype), (67, 99, 2), *steps)


@pytest.mark.parametrize(
    ("shape", "chunks", "layout", "step"),
    [
        ((60, 70), 9, "hwc", "gaussian:sigma=4"),
        ((60, 70), 9, "hwc", "gaussian:sigma=100"),
        ((60, 70), ((20, 0, 40), 70), "hwc", "median"),
        ((60, 70), 25, "hwc", "grade:shadows_saturation=1"),
        ((60, 70), 25, "chw", "grade:shadows_saturation=1"),
        ((3, 4, 60, 70), (2, 1, 25, 35), "chw", "sobel"),
        ((3, 60, 70), (1, 25, 35), "hw", "sobel"),
        ((5, 60, 70, 3), (2, -1, -1, -1), "hwc", "resize:width=20"),
        ((5, 60, 70), (2, -1, -1), "hw", "threshold:method=otsu"),
    ],
)
def test_any_chunks_and_layout(library, shape, chunks, layout, step):
    check_chunks(library, noise(shape), chunks, step, layout=layout)


def test_an_empty_batch():
    image = dask.array.zeros((0, 60, 70, 3), dtype="uint8", chunks=25)
    assert warpshop.sobel(image).compute().shape == (0, 60, 70, 1)


@pytest.mark.parametrize(
    "step",
    ["rotate:angle=3", "flip", "tone:shadows=1", "denoise", "threshold:method=otsu", "box:border=wrap"],
)
def test_a_step_that_cannot_run_in_chunks_is_refused_by_name(step):
    image = dask.array.zeros((200, 200, 3), dtype="uint8", chunks=100)
    with pytest.raises(ValueError, match=f"^{step.partition(':')[0]} cannot run in chunks"):
        warpshop.apply(image, "invert", step)


def test_a_cluster_takes_a_picture_that_its_workers_could_not_hold():
    distributed = pytest.importorskip("distributed")
    # With full effort, 2 gigapixels.
    rows, columns = (50, 40) if os.environ.get("WARPSHOP_TEST_EFFORT") == "full" else (32, 8)
    tile = noise((1000, 1000, 3))
    recipe = warpshop.Recipe("gaussian:sigma=2")

    # In a picture of like tiles, only those at the edges differ from the middle one of nine.
    sums = recipe(np.tile(tile, (3, 3, 1))).reshape(3, 1000, 3, 3000).sum(axis=(1, 3), dtype="int64")
    expected = np.array([1, rows - 2, 1]) @ sums @ np.array([1, columns - 2, 1])

    def peak_bytes():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        chunks = ((2000,) * (rows // 2), (2000,) * (columns // 2), (3,))
        image = dask.array.map_blocks(
            lambda: np.tile(noise((1000, 1000, 3)), (2, 2, 1)), chunks=chunks, meta=tile[:0, :0, :0]
        )
        assert recipe(image[:2000, :4000]).max().compute() > 0
        before = client.run(peak_bytes)
        assert recipe(image).sum(dtype="int64").compute() == expected
        grown = [peak - before[worker] for worker, peak in client.run(peak_bytes).items()]
    print(f"the workers grew by {grown} bytes for a picture of {image.nbytes}")
    # A row of chunks waits for the next, which gives its margin.
    assert max(grown) < 3 * image.nbytes / len(chunks[0]) + 8 * 4 * tile.nbytes
