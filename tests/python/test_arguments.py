"""What the functions take, what they say of themselves, and how they refuse."""

import inspect
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from libraries import noise, open_library

import warpshop
from warpshop import _core

IMAGE = noise((12, 16, 3))


@pytest.mark.parametrize(
    ("name", "arguments", "step"),
    [
        ("box", {"radius": np.int64(2), "border": "wrap"}, "box:radius=2,border=wrap"),
        ("gaussian", {"sigma": np.float32(1.5), "color_space": "stored"}, "gaussian:sigma=1.5,color-space=stored"),
        ("channels", {"red": False, "blue": True}, "channels:red=off"),
        ("depth", {"bits": 32}, "depth:bits=32"),
        ("curves", {"points": np.array([(0, 0), (0.4, 0.6), (1, 1)])}, "curves:points=0/0 0.4/0.6 1/1"),
        ("heal", {"spots": [(0.5, 0.5, 0.1)]}, "heal:spots=0.5/0.5/0.1"),
        (
            "invert",
            {"mask": [{"shape": "tones", "low": np.float32(0), "high": 1}], "opacity": 0.5},
            "invert:opacity=0.5",
        ),
    ],
)
def test_values_in_their_python_forms(name, arguments, step):
    np.testing.assert_array_equal(getattr(warpshop, name)(IMAGE, **arguments), warpshop.apply(IMAGE, step), strict=True)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: warpshop.invert([[1, 2]]), TypeError, "not list"),
        (lambda: warpshop.invert(None), TypeError, "not NoneType"),
        (lambda: warpshop.invert(np.zeros((4, 4))), TypeError, "not float64"),
        (lambda: warpshop.invert(np.zeros((4, 4), object)), TypeError, "not object"),
        (lambda: warpshop.invert(noise(4)), ValueError, r"shape \(4,\)"),
        (lambda: warpshop.invert(noise((1, 1, 4, 4, 3))), ValueError, r"shape \(1, 1, 4, 4, 3\)"),
        (lambda: warpshop.invert(noise((3, 8, 9))), ValueError, "has 9 .*'chw' first"),
        (lambda: warpshop.invert(noise((0, 8))), ValueError, "not 0 and 8"),
        (lambda: warpshop.invert(np.broadcast_to(np.uint8(0), (1, 2**40))), ValueError, f"not 1 and {2**40}"),
        (lambda: warpshop.invert(IMAGE, layout="whc"), ValueError, "layout .*'whc'"),
        (lambda: warpshop.gaussian(IMAGE, sigma=-1), ValueError, "gaussian: sigma must be .* not '-1'"),
        (lambda: warpshop.gaussian(IMAGE, sigma=float("nan")), ValueError, "sigma must be .*nan"),
        (lambda: warpshop.gaussian(IMAGE, sigma=10**400), ValueError, "sigma must be"),
        (lambda: warpshop.gaussian(IMAGE, sigma="8"), TypeError, "sigma must be .* not '8'"),
        (lambda: warpshop.gaussian(IMAGE, sigma=True), TypeError, "sigma must be .* not True"),
        (lambda: warpshop.gaussian(IMAGE, radius=2), TypeError, "unknown parameter 'radius'; it has sigma"),
        (lambda: warpshop.gaussian(IMAGE, mask=IMAGE), TypeError, "mask must be a list of shapes"),
        (lambda: warpshop.gaussian(IMAGE, mask=[{"shape": "star"}]), ValueError, "star"),
        (lambda: warpshop.gaussian(noise((0, 4, 4, 3)), sigma=0), ValueError, "sigma"),
        (lambda: warpshop.heal(IMAGE, spots=[(8, 6, 0.01)]), ValueError, "covers no pixel"),
        (lambda: warpshop.box(IMAGE, radius=1.5), ValueError, "radius must be a whole number"),
        (lambda: warpshop.box(IMAGE, variant="naive"), RuntimeError, "box: variant naive is unavailable"),
        (lambda: warpshop.curves(IMAGE, points=[0, 1]), TypeError, "points must be"),
        (lambda: warpshop.lut(IMAGE, file=Path("no such.cube")), ValueError, "no such.cube"),
        (lambda: warpshop.resize(IMAGE, width=10**6, height=10**6), ValueError, "more than the limit"),
        (lambda: warpshop.text(IMAGE, text="Hello"), ValueError, "text: .*application"),
        (lambda: warpshop.overlay(IMAGE, file=__file__), ValueError, "overlay: .*application"),
        (lambda: warpshop.apply(IMAGE, "blur"), ValueError, "unknown filter 'blur'"),
        (lambda: warpshop.apply(IMAGE, ["box"]), TypeError, "not list"),
        (lambda: warpshop.apply(IMAGE, *["invert"] * 1001), ValueError, "at most 1000 steps"),
        (lambda: warpshop.apply(IMAGE, "box", precision="half"), ValueError, "precision .*'half'"),
        (lambda: warpshop.Recipe.load("no such.json"), FileNotFoundError, "no such.json"),
        (lambda: warpshop.Recipe.load(__file__), ValueError, "test_arguments.py: "),
    ],
)
def test_a_mistake_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_wrong_sample_type_is_named(library):
    with pytest.raises(TypeError, match=r"not .*int32"):
        warpshop.invert(library.put(np.zeros((4, 4), "int32")))


def test_a_tensor_with_a_gradient_is_refused():
    tensor = open_library("torch-cpu").put(noise((4, 4), "float32"))
    with pytest.raises(ValueError, match="detach"):
        warpshop.invert(tensor.requires_grad_())


def test_a_traced_array_is_refused():
    image = open_library("jax-cpu").put(IMAGE)
    with pytest.raises(TypeError, match="pure_callback"):
        sys.modules["jax"].jit(warpshop.invert)(image)


@pytest.mark.parametrize("name", [each["id"] for each in _core.filters() if each["needs_application"]])
def test_a_step_that_needs_the_application_says_so(name):
    assert "application" in getattr(warpshop, name).__doc__
    with pytest.raises(ValueError, match=f"{name}.*application"):
        getattr(warpshop, name)(IMAGE)


def test_a_recipe_finds_its_files_and_can_be_pickled(tmp_path):
    corners = [f"{1 - red} {1 - green} {1 - blue}" for blue in (0, 1) for green in (0, 1) for red in (0, 1)]
    (tmp_path / "negative.cube").write_text("\n".join(["LUT_3D_SIZE 2", *corners]))
    steps = [{"filter": "lut", "parameters": {"file": "negative.cube"}}]
    (tmp_path / "look.json").write_text(json.dumps({"warpshop": 3, "steps": steps}))
    recipe = pickle.loads(pickle.dumps(warpshop.Recipe.load(tmp_path / "look.json")))
    np.testing.assert_array_equal(recipe(IMAGE), 255 - IMAGE)


@pytest.mark.parametrize("declared", _core.filters(), ids=lambda declared: declared["id"])
def test_the_defaults_in_a_signature_are_the_real_ones(declared):
    function = getattr(warpshop, declared["id"])
    assert declared["help"][:30] in function.__doc__
    arguments = inspect.signature(function).bind(IMAGE)
    arguments.apply_defaults()

    def outcome(**keywords):
        try:
            return function(IMAGE, **keywords).tobytes()
        except ValueError as error:
            return str(error)

    assert outcome(**arguments.kwargs) == outcome()


def test_the_stubs_let_mypy_check_a_script(tmp_path):
    lines = [
        "import warpshop",
        "class Picture: ...",
        "same: Picture = warpshop.box(Picture(), radius=2, border='wrap', layout='chw')",
        "warpshop.box(Picture(), border='warp')",
        "warpshop.gaussian(Picture(), radius=2)",
    ]
    (tmp_path / "script.py").write_text("\n".join(lines))
    (tmp_path / "mypy.ini").write_text("[mypy]\nstrict = True\n[mypy-dask.*]\nfollow_imports = skip\n")
    report = subprocess.run([sys.executable, "-m", "mypy", "script.py"], cwd=tmp_path, capture_output=True, text=True)
    errors = [line.partition(": error")[0] for line in report.stdout.splitlines() if ": error" in line]
    assert errors == ["script.py:4", "script.py:5"], report.stdout + report.stderr
