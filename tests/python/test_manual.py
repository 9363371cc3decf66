"""Runs the Python blocks of the README and the manual, and compares what they print with the text after them.

With VICINAL_TEST_PLOTS=docs/images, the manual's plots are drawn anew.
"""

import os
import subprocess
from pathlib import Path

import matplotlib
import pytest

ROOT = Path(__file__).parents[2]

# By page. tests/docs/check_page.sh names a block after its heading, and fails if it is missing here.
BLOCKS = {
    "README.md": ["vicinal-3"],
    "docs/python.md": [
        "a-scan-against-its-cad-model",
        "the-radial-distribution-of-a-trajectory",
        "a-spatial-join",
        "moving-things",
        "shapes",
    ],
}


@pytest.mark.parametrize(("page", "name"), [(page, name) for page, names in BLOCKS.items() for name in names])
def test_a_block_prints_what_the_page_shows(
    page: str, name: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    split = ["awk", "-v", f"folder={tmp_path}", "-f", ROOT / "tests/docs/split_page.awk", ROOT / page]
    blocks = [line.split()[1:3] for line in subprocess.check_output(split, text=True).splitlines()]
    kind, shown = blocks[blocks.index(["delegated", name]) + 1]
    assert kind == "text"
    matplotlib.use("agg")
    monkeypatch.chdir(ROOT / os.environ.get("VICINAL_TEST_PLOTS", tmp_path))
    exec((tmp_path / name).read_text(), {})
    assert capsys.readouterr().out == (tmp_path / shown).read_text()
