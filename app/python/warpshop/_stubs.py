"""Usage: python -m warpshop._stubs FILE    Writes the type stubs of the filters' functions."""

import inspect
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

from . import _filters

HEAD = """\
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeVar

_Array = TypeVar("_Array")
"""


def stub(function: Callable[..., object]) -> str:
    keywords = list(inspect.signature(function).parameters.values())[1:]
    lines = ["image: _Array", "*", *(f"{each.name}: {each.annotation} = {each.default!r}" for each in keywords)]
    arguments = "".join(f"    {line},\n" for line in lines)
    doc = textwrap.indent(f'r"""{function.__doc__}\n"""', "    ")
    return f"def {function.__name__}(\n{arguments}) -> _Array:\n{doc}\n"


if __name__ == "__main__":
    stubs = [stub(getattr(_filters, name)) for name in _filters.__all__]
    Path(sys.argv[1]).write_text("\n".join([HEAD, f"__all__ = {_filters.__all__}\n", *stubs]), encoding="utf-8")
