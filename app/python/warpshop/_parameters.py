"""A declared parameter as a keyword argument."""

from __future__ import annotations

import keyword
import os
from collections.abc import Iterable
from numbers import Integral, Real

from . import _core

_ANNOTATIONS = {
    "integer": "int",
    "real": "float",
    "points": "str | Iterable[Iterable[float]]",
    "spots": "str | Iterable[Iterable[float]]",
    "file": "str | PathLike[str]",
}


def python_name(declared: str) -> str:
    name = declared.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


class Parameter:
    def __init__(self, filter_id: str, declared: _core.Parameter) -> None:
        self.id = declared["id"]
        self.name = python_name(self.id)
        self._filter_id = filter_id
        self._declared = declared
        self._type = declared["type"]
        self._is_switch = sorted(declared["choices"]) == ["off", "on"]

    @property
    def default(self) -> float | str:
        text = self._declared["default"]
        if self._is_switch:
            return text == "on"
        return float(text) if self._type == "real" else int(text) if text.lstrip("-").isdigit() else text

    @property
    def annotation(self) -> str:
        if self._type != "choice":
            return _ANNOTATIONS.get(self._type, "str")
        choices = ", ".join(choice if choice.isdigit() else repr(choice) for choice in self._declared["choices"])
        return f"{'bool | ' if self._is_switch else ''}Literal[{choices}]"

    @property
    def doc(self) -> str:
        takes = f"{self._declared['range']} {self._declared['unit']}".strip()
        return f"{self.name}: {self._declared['help']} It is {takes}."

    def convert(self, value: object) -> float | str:
        """As the engine takes it, which checks the range."""
        if isinstance(value, bool):
            if self._is_switch:
                return "on" if value else "off"
        elif self._type in ("real", "integer"):
            if isinstance(value, float):
                return float(value)
            if isinstance(value, (int, Integral)):
                # As text, since it may be too large for a float.
                return str(value)
            if isinstance(value, Real):
                return float(value)
        elif isinstance(value, str):
            return value
        elif self._type == "choice" and isinstance(value, Integral):
            return str(value)
        elif self._type == "file" and isinstance(value, os.PathLike):
            return os.fsdecode(value)
        elif self._type in ("points", "spots") and isinstance(value, Iterable):
            items = list(value)
            if all(isinstance(item, Iterable) for item in items):
                return " ".join("/".join(map(str, item)) for item in items)
        raise TypeError(f"{self._filter_id}: {self.name} must be {self._declared['range']}, not {value!r}")
