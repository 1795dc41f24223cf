from collections.abc import Sequence
from typing import TypedDict, final

class Parameter(TypedDict):
    id: str
    help: str
    type: str
    default: str
    range: str
    unit: str
    choices: list[str]

class Filter(TypedDict):
    id: str
    help: str
    parameters: list[Parameter]
    takes_mask: bool
    needs_application: bool

# Height, width, channels, and the bytes of a sample.
Form = tuple[int, int, int, int]
# Top, left, bottom, right.
Edges = tuple[int, int, int, int]
# The whole picture's height and width, and the rectangles of it that the source and the result are.
Chunk = tuple[int, int, Edges, Edges]

version: str
build: str

def filters() -> list[Filter]: ...
def release_memory() -> None: ...

@final
class Steps:
    def __init__(self, precision: str, /) -> None: ...
    @staticmethod
    def read(text: str, folder: str, is_stored: bool, /) -> Steps: ...
    def write(self) -> str: ...
    @property
    def is_stored(self) -> bool: ...
    def add_text(self, text: str, /) -> None: ...
    def add_steps(self, more: Steps, /) -> None: ...
    def add_filter(self, id: str, values: Sequence[tuple[str, float | str]], /) -> None: ...
    def result_form(self, source: Form, /) -> Form: ...
    def margin(self, source: Form, rows: Sequence[int], columns: Sequence[int], on_gpu: bool, /) -> tuple[int, int]: ...
    def run(
        self,
        source: object,
        source_axes: str,
        result: object,
        result_axes: str,
        stream: int | None,
        chunk: Chunk | None,
    ) -> None: ...
