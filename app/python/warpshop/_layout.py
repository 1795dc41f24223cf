"""Which of an array's axes is which. Axes are named by the letters n (batch), h, w and c (channels)."""

from typing import Literal

Layout = Literal["hwc", "chw", "hw"]

_AXES = {
    "hwc": {2: "hw", 3: "hwc", 4: "nhwc"},
    "chw": {2: "hw", 3: "chw", 4: "nchw"},
    "hw": {2: "hw", 3: "nhw"},
}


def read_shape(shape: tuple[int, ...], layout: Layout) -> tuple[str, dict[str, int]]:
    """The array's axes, and the size of each of the four."""
    if not isinstance(layout, str) or layout not in _AXES:
        raise ValueError(f"layout must be 'hwc', 'chw' or 'hw', not {layout!r}")
    axes = _AXES[layout].get(len(shape))
    if axes is None:
        raise ValueError(
            f"an array of shape {tuple(shape)} is neither a picture nor a batch of them in the layout {layout!r}"
        )
    sizes = {"n": 1, "c": 1}
    sizes.update(zip(axes, shape, strict=True))
    if sizes["c"] not in (1, 3, 4):
        raise ValueError(
            f"a picture has 1, 3 or 4 channels, but an array of shape {tuple(shape)} has {sizes['c']} in the layout "
            f"{layout!r}; 'hwc' has them last, 'chw' first, and 'hw' takes a batch of gray pictures"
        )
    return axes, sizes


def result_axes(axes: str, layout: Layout, channels: int) -> str:
    """The source's, with one for the channels if gray has turned into colour."""
    if channels == 1 or "c" in axes:
        return axes
    return axes.replace("h", "ch") if layout == "chw" else axes + "c"
