"""Every filter gives the bytes that warpshop-cli gives on the same device."""

import functools
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
import tifffile
from libraries import DTYPES, noise

import warpshop
from warpshop import _core

# Wide enough for whole warps of gray bytes, and a part of one. Kernels use the second size where it lies.
PICTURES = {
    f"{dtype}-{channels}-{width}": noise((height, width, channels), dtype)
    for dtype in DTYPES
    for channels in (1, 3, 4)
    for height, width in [(27, 532), (24, 544)]
}
CUBE = str(Path(__file__).parents[1] / "fuzz/seeds/cube/both.cube")
SPOT = [{"shape": "ellipse", "center": [0.4, 0.5], "radii": [0.02, 0.01]}]

# For the filters whose defaults change nothing.
SETTINGS = {
    "channels": {"green": "off"},
    "color": {"hue": 40, "saturation": 1.3},
    "crop": {"x": 3, "y": 2, "width": 517, "height": 20},
    "curves": {"points": "0/0 0.4/0.6 1/1", "channel": "red"},
    "exposure": {"stops": 0.7, "temperature": 0.3},
    "gain": {"scale": 1.3},
    "grade": {"shadows_hue": 200, "shadows_saturation": 0.5},
    "heal": {"spots": "0.3/0.5/0.01"},
    "lens": {"distortion": 0.3, "vignetting": 0.4},
    "levels": {"black": 0.1, "gamma": 1.4},
    "look": {"curve": "standard"},
    "lut": {"file": CUBE},
    "mixer": {"blue_hue": 0.6},
    "perspective": {"vertical": 0.3},
    "remove": {"mask": SPOT},
    "resize": {"width": 301},
    "rotate": {"angle": 3, "border": "transparent", "size": "expand"},
    "tone": {"shadows": 0.5, "clarity": 0.3},
}


@functools.cache
def command_line(device, *arguments, recipe=None):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, picture in PICTURES.items():
            kind = {"photometric": "rgb" if picture.shape[2] > 1 else "minisblack"}
            alpha = ["unassalpha"] if picture.shape[2] == 4 else None
            tifffile.imwrite(folder / f"{name}.tif", picture.squeeze(), extrasamples=alpha, metadata=None, **kind)
        files = [f"{name}.tif" for name in PICTURES]
        command = ["warpshop-cli", "batch", *files, "--output-dir", "out", "--device", device, *arguments]
        if recipe:
            command += ["--recipe", "-"]
        done = subprocess.run(command, cwd=folder, input=recipe, text=True, capture_output=True)
        assert done.returncode == 0, done.stderr
        return {name: np.atleast_3d(tifffile.imread(folder / "out" / f"{name}.tif")) for name in PICTURES}


def check_each_layout(library, function, expected):
    for name, picture in PICTURES.items():
        interleaved = library.put(picture)
        library.check(function(interleaved), interleaved, expected[name])
        planar = library.put(picture.transpose(2, 0, 1)[None])
        library.check(function(planar, layout="chw"), planar, expected[name].transpose(2, 0, 1)[None])
        if library.name == "jax":
            continue
        strided = library.put(picture.repeat(2, axis=1))[:, 1::2]
        library.check(function(strided), strided, expected[name])


@pytest.mark.parametrize("name", [each["id"] for each in _core.filters() if not each["needs_application"]])
def test_each_filter(library, name):
    settings = SETTINGS.get(name, {})
    if "mask" in settings:
        recipe = json.dumps({"warpshop": 3, "steps": [{"filter": name, **settings}]})
        expected = command_line(library.device, recipe=recipe)
    else:
        text = ",".join(f"{key}={value}" for key, value in settings.items())
        expected = command_line(library.device, "-f", f"{name}:{text}")
    check_each_layout(library, functools.partial(getattr(warpshop, name), **settings), expected)


@pytest.mark.parametrize(
    "step",
    [
        "resize:width=800,height=40,filter=bilinear",
        "resize:width=2",
        "rotate:angle=30",
        "rotate:angle=-50,interpolation=bicubic,border=mirror",
        "rotate:angle=90,size=expand",
        "gaussian:sigma=30",
    ],
)
def test_other_kernels_of_a_filter(library, step):
    check_each_layout(library, warpshop.Recipe(step), command_line(library.device, "-f", step))


@pytest.mark.parametrize("precision", ["full", "file"])
def test_several_steps(library, precision):
    steps = ["box:radius=2,variant=reference", "gaussian:light=linear,opacity=0.5", "exposure:stops=1", "sobel"]
    expected = command_line(library.device, "--precision", precision, *(f"-f{step}" for step in steps))
    check_each_layout(
        library, lambda image, **layout: warpshop.apply(image, *steps, precision=precision, **layout), expected
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_file(library, tmp_path, encoding):
    steps = [
        {"filter": "box", "variant": "naive", "enabled": False},
        {"name": "Spot", "mask": SPOT, "steps": [{"filter": "invert"}, {"filter": "unsharp"}]},
        {"filter": "sobel", "variant": "naive", "opacity": 0.3},
    ]
    recipe = json.dumps({"warpshop": 3, "precision": "file", "steps": steps})
    (tmp_path / "look.json").write_text(recipe, encoding)
    expected = command_line(library.device, recipe=recipe)
    check_each_layout(library, warpshop.Recipe.load(tmp_path / "look.json"), expected)
