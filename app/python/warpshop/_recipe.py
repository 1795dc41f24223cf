"""Several steps as one."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

from . import _core
from ._layout import Layout
from ._run import run

Array = TypeVar("Array")
Precision = Literal["full", "file"]

_MOST_RECIPE_BYTES = 128 << 20


def _plain(value: Any) -> object:
    """For what JSON has no form of."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a step cannot hold {type(value).__name__}")


def read_step(step: Mapping[str, Any]) -> _core.Steps:
    return _core.Steps.read(json.dumps({"warpshop": 3, "steps": [dict(step)]}, default=_plain), "", False)


class Recipe:
    """Steps that run in order. Call it with an array, from any thread; it can be pickled.

    A step is text as on the command line, such as "box:radius=2", or a dict as in a recipe file.
    The precision "full" works in floats and rounds once, and "file" rounds after each step.
    """

    def __init__(self, *steps: str | Mapping[str, Any], precision: Precision = "full") -> None:
        self._steps = _core.Steps(str(precision))
        for step in steps:
            if isinstance(step, str):
                self._steps.add_text(step)
            elif isinstance(step, Mapping):
                self._steps.add_steps(read_step(step))
            else:
                raise TypeError(f"a step is a str such as 'box:radius=2', or a dict, not {type(step).__name__}")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Recipe:
        """Reads a recipe or a sidecar, as the window saves them."""
        with open(os.fspath(path), "rb") as file:
            data = file.read(_MOST_RECIPE_BYTES + 1)
        if len(data) > _MOST_RECIPE_BYTES:
            raise ValueError(f"{path}: a recipe holds at most 128 MB")
        recipe = cls()
        try:
            text = data.decode(json.detect_encoding(data))
            recipe._steps = _core.Steps.read(text, str(Path(path).resolve().parent), True)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        return recipe

    def __call__(self, image: Array, *, layout: Layout = "hwc") -> Array:
        return cast(Array, run(self._steps, image, layout))

    def __str__(self) -> str:
        """The text of its recipe file."""
        return self._steps.write()

    def __getstate__(self) -> tuple[str, bool]:
        return self._steps.write(), self._steps.is_stored

    def __setstate__(self, state: tuple[str, bool]) -> None:
        self._steps = _core.Steps.read(state[0], "", state[1])


def apply(
    image: Array, *steps: str | Mapping[str, Any], layout: Layout = "hwc", precision: Precision = "full"
) -> Array:
    """Runs the steps in order, as `Recipe(*steps)(image)` does."""
    return Recipe(*steps, precision=precision)(image, layout=layout)
