"""Pictures to test with, and the way to each array library and back."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pytest

LIBRARIES = ["numpy-cpu", "torch-cpu", "jax-cpu", "cupy-cuda", "torch-cuda", "jax-cuda"]
DTYPES = ["uint8", "uint16", "float32"]


@dataclass
class Library:
    name: str
    device: str
    put: Callable
    get: Callable

    def check(self, result, like, expected):
        assert type(result) is type(like)
        assert result.device == like.device
        np.testing.assert_array_equal(self.get(result), expected, strict=True)


@functools.cache
def _library(name, device):
    module = import_module(name)
    put, get = {
        "numpy": (np.array, np.asarray),
        "cupy": (lambda array: module.array(array), lambda array: array.get()),
        "torch": (lambda array: module.from_numpy(array.copy()).to(device), lambda tensor: tensor.cpu().numpy()),
        "jax": (lambda array: module.device_put(array, module.devices(device)[0]), np.asarray),
    }[name]
    get(put(np.zeros(1, "uint8")))
    return Library(name, device, lambda array: put(np.ascontiguousarray(array)), get)


def open_library(name):
    try:
        return _library(*name.split("-"))
    except (ImportError, RuntimeError, AssertionError) as error:
        if name == "numpy-cpu" or ("cuda" in name and os.environ.get("WARPSHOP_REQUIRE_GPU") == "1"):
            raise
        reason = f"{name}: {error}"
    pytest.skip(reason)


def noise(shape, dtype="uint8", seed=1):
    fractions = np.random.default_rng(seed).random(shape, "float32")
    return fractions if dtype == "float32" else (fractions * np.iinfo(dtype).max).round().astype(dtype)
