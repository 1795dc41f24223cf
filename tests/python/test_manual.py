"""The manual's examples run."""

import re
from pathlib import Path

import pytest

import warpshop

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("look.json").write_text(str(warpshop.Recipe("exposure:stops=1", "unsharp")))
    names = {}
    for block in re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL):
        exec(block, names)
    assert names["soft"].std() < names["image"].std() / 10
