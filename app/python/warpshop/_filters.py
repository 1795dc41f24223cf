"""A function for each filter, made from its declaration. The build writes their stubs."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _core
from ._layout import Layout
from ._parameters import Parameter, python_name
from ._recipe import read_step
from ._run import run

_IMAGE = "image: A NumPy, CuPy, PyTorch, JAX or Dask array of uint8, uint16 or float32, with 1, 3 or 4 channels."
_MASK = "mask: Shapes as in a recipe file, which keep the filter to a part of the picture."
_LAYOUT = "layout: The order of a picture's axes. One more axis in front makes a batch."
_NEEDS_APPLICATION = "It needs the application's fonts or codecs, so it runs only in the window and warpshop-cli."


def _signature(declared: _core.Filter, parameters: list[Parameter]) -> inspect.Signature:
    keywords: list[tuple[str, object, str]] = [(each.name, each.default, each.annotation) for each in parameters]
    if declared["takes_mask"]:
        keywords.append(("mask", None, "Sequence[Mapping[str, Any]] | None"))
    keywords.append(("layout", "hwc", "Literal['hwc', 'chw', 'hw']"))
    image = inspect.Parameter("image", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation="Array")
    rest = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        for name, default, annotation in keywords
    )
    return inspect.Signature([image, *rest], return_annotation="Array")


def _doc(declared: _core.Filter, parameters: list[Parameter]) -> str:
    arguments = [_IMAGE, *(each.doc for each in parameters), *([_MASK] if declared["takes_mask"] else []), _LAYOUT]
    lines = (textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8) for text in arguments)
    notes = [_NEEDS_APPLICATION] if declared["needs_application"] else []
    return "\n\n".join([textwrap.fill(declared["help"], 100), *notes, "\n".join(["Args:", *lines])])


def _function(declared: _core.Filter) -> Callable[..., Any]:
    filter_id = declared["id"]
    parameters = [Parameter(filter_id, each) for each in declared["parameters"]]
    by_name = {parameter.name: parameter for parameter in parameters}

    def function(
        image: Any, *, mask: Sequence[Mapping[str, Any]] | None = None, layout: Layout = "hwc", **given: object
    ) -> Any:
        values = []
        for name, value in given.items():
            parameter = by_name.get(name)
            if parameter is None:
                raise TypeError(f"{filter_id}: unknown parameter {name!r}; it has {', '.join(by_name)}")
            values.append((parameter.id, parameter.convert(value)))
        if mask is None:
            steps = _core.Steps("full")
            steps.add_filter(filter_id, values)
        elif isinstance(mask, (list, tuple)):
            steps = read_step({"filter": filter_id, "parameters": dict(values), "mask": mask})
        else:
            raise TypeError(f"{filter_id}: mask must be a list of shapes, not {type(mask).__name__}")
        return run(steps, image, layout)

    function.__name__ = function.__qualname__ = python_name(filter_id)
    function.__module__ = "warpshop"
    function.__doc__ = _doc(declared, parameters)
    function.__dict__["__signature__"] = _signature(declared, parameters)
    return function


_functions = {function.__name__: function for function in map(_function, _core.filters())}
globals().update(_functions)
__all__ = list(_functions)
