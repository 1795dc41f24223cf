"""Work on a GPU takes its turn on the caller's stream, and waits for no other."""

import numpy as np
import pytest
from libraries import noise, open_library

import warpshop

pytestmark = pytest.mark.gpu

# About half a second.
CYCLES = 1_000_000_000


class TorchStreams:
    def __init__(self):
        self.library = open_library("torch-cuda")
        import torch

        self.new, self.use, self.spin = torch.cuda.Stream, torch.cuda.stream, lambda: torch.cuda._sleep(CYCLES)
        self.is_done = lambda stream: stream.query()


class CupyStreams:
    def __init__(self):
        self.library = open_library("cupy-cuda")
        import cupy

        code = f'extern "C" __global__ void spin() {{ for (auto start = clock64(); clock64() - start < {CYCLES};); }}'
        kernel = cupy.RawKernel(code, "spin")
        self.new, self.use = lambda: cupy.cuda.Stream(non_blocking=True), lambda stream: stream
        self.spin, self.is_done = lambda: kernel((1,), (1,), ()), lambda stream: stream.done


@pytest.fixture(params=[TorchStreams, CupyStreams])
def streams(request):
    return request.param()


def test_the_work_is_ordered_and_the_call_does_not_wait(streams):
    picture = noise((2000, 3000, 3))
    source, image = streams.library.put(picture), streams.library.put(np.zeros_like(picture))
    expected = streams.library.get(warpshop.median(source, radius=7))
    stream = streams.new()
    with streams.use(stream):
        # The first round loads the kernels and fills the library's pool, either of which may wait.
        for is_warm in (False, True):
            image[...] = 0
            streams.spin()
            image[...] = source
            result = warpshop.median(image, radius=7)
            assert not is_warm or not streams.is_done(stream)
            image[...] = 0
            copy = result + 0
            stream.synchronize()
            np.testing.assert_array_equal(streams.library.get(copy), expected)
            result[...] = 0
            del result, copy


def test_a_busy_stream_holds_up_no_other(streams):
    images = [streams.library.put(noise(shape)) for shape in [(64, 64, 3), (700, 900, 3)]]
    busy, free = streams.new(), streams.new()
    for is_warm in (False, True):
        with streams.use(busy):
            streams.spin()
            warpshop.invert(images[0])
        with streams.use(free):
            for image in images * 2:
                warpshop.apply(image, "invert", "flip")
        free.synchronize()
        assert not is_warm or not streams.is_done(busy)
        busy.synchronize()


def test_a_jax_array_that_is_not_ready():
    library = open_library("jax-cuda")
    import jax

    slow = jax.jit(lambda image: jax.lax.fori_loop(0, 2001, lambda _, value: 255 - value[::-1], image))
    picture = noise((2000, 3000, 3))
    np.testing.assert_array_equal(library.get(warpshop.invert(slow(library.put(picture)))), picture[::-1])


def test_a_graph_capture_is_refused():
    library = open_library("torch-cuda")
    import torch

    image = library.put(noise((8, 8)))
    warpshop.invert(image)
    with pytest.raises(ValueError, match="CUDA graph"), torch.cuda.graph(torch.cuda.CUDAGraph()):
        warpshop.invert(image + 1)
    np.testing.assert_array_equal(library.get(warpshop.invert(image)), 255 - library.get(image))


def test_a_picture_that_the_card_cannot_hold():
    library = open_library("torch-cuda")
    pixel = library.put(noise((1, 1, 4), "float32"))
    with pytest.raises(MemoryError, match="GPU memory"):
        warpshop.crop(pixel.expand(400_000, 400_000, 4), width=1, height=1)
    np.testing.assert_array_equal(library.get(warpshop.flip(pixel)), library.get(pixel))
