"""Times whole calls of the Python module beside CuPy's, torchvision's and Kornia's, on 24 MP of RGB on the GPU.

CuPy gets its own array with the channels last, and the others a tensor with them first. Warpshop gets both, and its
lead is the least over any of them on the same array. Each gives back the sample type that it got. A time is the median
from the call until the device is done. The exit status is 1 if a target is missed.
"""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cupy
import kornia
import torch
from cupyx.scipy import ndimage
from torchvision.transforms.v2 import functional as vision

import warpshop

HEIGHT, WIDTH = 4000, 6000
BILINEAR = vision.InterpolationMode.BILINEAR
MOST_TINY_MICROSECONDS = 50

Call = Callable[[Any], Any]


@dataclass
class Row:
    step: str
    # How many times as fast as the best peer it must be on 8 bits. On floats it must be no slower.
    target: float
    cupy: Call | None
    torchvision: Call | None
    kornia: Call


def gaussian(sigma: int, target: float) -> Row:
    side = 6 * sigma + 1
    return Row(
        f"gaussian:sigma={sigma}",
        target,
        partial(ndimage.gaussian_filter, sigma=(sigma, sigma, 0), truncate=3, mode="nearest"),
        partial(vision.gaussian_blur, kernel_size=side, sigma=sigma),
        partial(kornia.filters.gaussian_blur2d, kernel_size=side, sigma=(sigma, sigma), border_type="replicate"),
    )


def box(radius: int, target: float) -> Row:
    side = 2 * radius + 1
    return Row(
        f"box:radius={radius}",
        target,
        partial(ndimage.uniform_filter, size=(side, side, 1), mode="nearest"),
        None,
        partial(kornia.filters.box_blur, kernel_size=side, border_type="replicate", separable=True),
    )


def resize(scale: float) -> Row:
    size = int(scale * HEIGHT), int(scale * WIDTH)
    zoom = partial(ndimage.zoom, zoom=(scale, scale, 1), order=1, mode="nearest", grid_mode=True)
    return Row(
        f"resize:width={size[1]},filter=bilinear",
        1,
        # CuPy's shrinks with no antialiasing, which is another job.
        zoom if scale > 1 else None,
        partial(vision.resize, size=size, interpolation=BILINEAR, antialias=True),
        partial(kornia.geometry.resize, size=size, antialias=True),
    )


ROWS = [
    gaussian(8, 20),
    gaussian(1, 1),
    box(14, 20),
    box(1, 1),
    Row(
        "median:radius=2",
        10,
        partial(ndimage.median_filter, size=(5, 5, 1), mode="nearest"),
        None,
        partial(kornia.filters.median_blur, kernel_size=(5, 5)),
    ),
    Row(
        "rotate:angle=30",
        1,
        partial(ndimage.rotate, angle=30, reshape=False, order=1),
        partial(vision.rotate, angle=30, interpolation=BILINEAR),
        lambda batch: kornia.geometry.rotate(batch, batch.new_tensor([30])),
    ),
    resize(0.25),
    resize(0.5),
    resize(1.5),
]


def in_floats(call: Call, tensor: Any) -> Any:
    """Kornia takes only batches of floats."""
    result = call(tensor[None].float())[0]
    return result if tensor.is_floating_point() else result.round_().to(tensor.dtype)


def seconds(call: Callable[[], object], calls: int = 1) -> float:
    """For each of so many calls in a row."""
    call()
    times: list[float] = []
    while len(times) < 3 or (len(times) < 30 and sum(times) < 0.1):
        torch.cuda.synchronize()
        began = time.perf_counter()
        for _ in range(calls):
            call()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return statistics.median(times) / calls


def race(row: Row, array: Any, tensor: Any) -> bool:
    ours = [seconds(partial(warpshop.apply, array, row.step))]
    ours += [seconds(partial(warpshop.apply, tensor, row.step, layout="chw"))]
    peers = [(row.cupy, array), (row.torchvision, tensor), (partial(in_floats, row.kornia), tensor)]
    theirs = [seconds(partial(call, image)) if call else None for call, image in peers]
    lead = min(their / our for their, our in zip(theirs, [*ours, ours[1]], strict=True) if their)
    target = 1 if tensor.is_floating_point() else row.target
    times = "".join(f"{1000 * each:12.2f}" if each else f"{'-':>12}" for each in (*ours, *theirs))
    print(f"{row.step:34}{array.dtype.name:8}{times}{lead:8.1f}{target:7}  {'ok' if lead >= target else 'MISS'}")
    return lead >= target


def time_tiny(name: str, image: Any) -> bool:
    taken = 1e6 * seconds(lambda: warpshop.apply(image, "gaussian:sigma=1"), calls=1000)
    holds = taken < MOST_TINY_MICROSECONDS
    print(f"gaussian:sigma=1 on 8 x 8 pixels, {name:8}{taken:6.1f} us a call  {'ok' if holds else 'MISS'}")
    return holds


def main() -> int:
    print(f"{torch.cuda.get_device_name()}; CuPy {cupy.__version__}, PyTorch {torch.__version__}, ", end="")
    print(f"Kornia {kornia.__version__}; milliseconds")
    names = "".join(f"{name:>12}" for name in ("ours, hwc", "ours, chw", "CuPy", "torchvision", "Kornia"))
    print(f"{'':42}{names}{'lead':>8}{'target':>7}")
    torch.manual_seed(1)
    floats = torch.rand(3, HEIGHT, WIDTH, device="cuda")
    held = []
    for tensor in ((255 * floats).to(torch.uint8), floats):
        array = cupy.from_dlpack(tensor.permute(1, 2, 0).contiguous())
        held += [race(row, array, tensor) for row in ROWS]
    tiny = torch.randint(256, (8, 8, 3), dtype=torch.uint8, device="cuda")
    held += [time_tiny("NumPy", tiny.cpu().numpy()), time_tiny("CuPy", cupy.from_dlpack(tiny))]
    held += [time_tiny("PyTorch", tiny)]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
