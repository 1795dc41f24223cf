"""Shapes, strides and threads, in each library."""

import gc
import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from libraries import DTYPES, noise, open_library

import warpshop


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("dtype", DTYPES)
def test_any_width_and_alignment(library, dtype, channels):
    widths = [(1031, 0), (1, 0), (5, 1), (128, 0), (131, 0), (512, 0), (1028, 1), (1028, 4)]
    # JAX has no views, and compiles for each shape.
    for width, first in widths[: 1 if library.name == "jax" else None]:
        picture = noise((9, width, channels), dtype)
        image = library.put(picture)[:, first:]
        library.check(warpshop.flip(image), image, picture[:, first:][:, ::-1])
        planes = picture.transpose(2, 0, 1)
        image = library.put(planes)[..., first:]
        library.check(warpshop.flip(image, layout="chw"), image, planes[..., first:][..., ::-1])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("width", [8, 1208])
def test_rgb_that_is_filtered_where_it_lies(library, dtype, width):
    """Further steps make it go through the engine's own pictures."""
    batch = noise((2, 70, width, 3), dtype)
    steps = [f"box:radius={radius}" for radius in (0, 1, 14, 89, 90)] + ["box:border=wrap", "box:iterations=2"]
    steps += [f"gaussian:sigma={sigma}" for sigma in (0.2, 1, 5, 8, 9)]
    steps += [f"resize:width={side},height=33" for side in (5, 333, 1600)] + ["resize:width=16,filter=nearest"]
    for layout, pictures in (("hwc", batch), ("chw", batch.transpose(0, 3, 1, 2).copy())):
        image = library.put(pictures)
        for step in steps:
            copied = warpshop.apply(image, step, "flip", "flip", layout=layout, precision="file")
            library.check(warpshop.apply(image, step, layout=layout), image, library.get(copied))


@pytest.mark.parametrize("dtype", DTYPES)
def test_views(library, dtype):
    batch = noise((4, 20, 30, 4), dtype)
    given = library.put(batch)
    module = sys.modules["jax.numpy" if library.name == "jax" else library.name]
    views = [
        lambda array, _: array[::2, 3:, ::3, 1:],
        lambda array, _: array.swapaxes(1, 2),
        lambda array, module: module.broadcast_to(array[:1, :, :, :1], (2, 20, 30, 3)),
    ]
    if library.name != "torch":
        views.append(lambda array, _: array[::-1, ::-1, ::-1, ::-1])
    for view in views:
        library.check(warpshop.flip(view(given, module), axis="vertical"), given, view(batch, np)[:, ::-1])
    np.testing.assert_array_equal(library.get(given), batch)


@pytest.mark.parametrize(
    ("shape", "layout", "step", "result"),
    [
        ((6, 8), "hwc", "invert", (6, 8)),
        ((6, 8), "hwc", "channels", (6, 8, 3)),
        ((6, 8), "chw", "channels", (3, 6, 8)),
        ((6, 8, 3), "hwc", "grayscale", (6, 8, 1)),
        ((5, 6, 8), "hw", "resize:width=4", (5, 3, 4)),
        ((5, 6, 8), "hw", "channels", (5, 6, 8, 3)),
        ((0, 6, 8, 3), "hwc", "resize:width=4", (0, 3, 4, 3)),
        ((0, 3, 6, 8), "chw", "grayscale", (0, 1, 6, 8)),
    ],
)
def test_the_shape_of_the_result(library, shape, layout, step, result):
    image = library.put(noise(shape))
    made = warpshop.apply(image, step, "depth:bits=32", layout=layout)
    assert type(made) is type(image)
    assert (library.get(made).shape, library.get(made).dtype) == (result, "float32")


def test_no_steps_give_a_copy(library):
    picture = noise((5, 7, 3))
    image = library.put(picture)
    result = warpshop.apply(image)
    assert result is not image
    library.check(warpshop.invert(image), image, 255 - picture)
    library.check(result, image, picture)


def test_numpy_arrays_that_dlpack_cannot_describe(tmp_path):
    picture = noise((6, 8), "uint16")
    records = np.zeros(picture.shape, [("flag", "u1"), ("value", "u2")])
    records["value"] = picture
    np.save(tmp_path / "picture.npy", picture)
    for image in (picture.astype(">u2"), records["value"], np.load(tmp_path / "picture.npy", mmap_mode="r")):
        np.testing.assert_array_equal(warpshop.invert(image), 65535 - picture, strict=True)


def test_threads(library):
    recipe = warpshop.Recipe("gaussian:sigma=3", "sobel")
    images = [library.put(noise((40 + 9 * seed, 300, 3), seed=seed)) for seed in range(8)]
    expected = [library.get(recipe(image)) for image in images]

    def work(index):
        for turn in range(25):
            np.testing.assert_array_equal(library.get(recipe(images[index])), expected[index])
            if turn == index:
                warpshop.release_memory()

    with ThreadPoolExecutor(len(images)) as pool:
        list(pool.map(work, range(len(images))))


def test_other_threads_run_during_a_call():
    image = noise((300, 300, 3))
    warpshop.invert(image)
    seen = []
    caller = threading.Thread(target=lambda: seen.append(warpshop.bilateral(image, radius=8, variant="reference")))
    interval = sys.getswitchinterval()
    # So this thread gets its turn only if the call gives it up.
    sys.setswitchinterval(1000)
    try:
        caller.start()
        assert not seen
    finally:
        sys.setswitchinterval(interval)
        caller.join()
    assert seen


def test_calls_leak_no_memory(library):
    image = library.put(noise((32, 32, 3)))
    cupy = sys.modules[open_library("cupy-cuda").name] if library.device == "cuda" else None

    references = sys.getrefcount(image)

    def in_use_after(calls):
        for _ in range(calls // 2):
            warpshop.gaussian(image, sigma=1.5)
            result = warpshop.apply(image, "box:radius=1", "resize:width=20")
        library.get(result)
        gc.collect()
        free_on_gpu = cupy.cuda.runtime.memGetInfo()[0] if cupy else 0
        return np.array([psutil.Process().memory_info().rss, -free_on_gpu])

    # The libraries' allocators may take a while to settle, but a leak goes on in every round. JAX by itself grows by
    # 100 bytes a call, and gives that back after as many as 70,000.
    rounds = itertools.pairwise(map(in_use_after, [1000] + 12 * [10_000]))
    assert any(max(after - before) < 150_000 for before, after in rounds)
    assert sys.getrefcount(image) == references
