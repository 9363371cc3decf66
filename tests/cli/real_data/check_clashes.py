"""Compares `vicinal clash` with FCL on an engine and a house: check_clashes.py TOOL FCL_GAPS DATA_FOLDER

FCL knows only surfaces, so this checks which of them meet, and the distances of the others.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

# The engine is in millimetres and the house in metres.
CLEARANCES = {"glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb": 2, "IFC/AC14-FZK-Haus.ifc": 0.05}

# Both models were rounded when they were saved, so a gap below this share of their coordinates may be meant as none.
ROUNDING = 2e-6


def output_lines(*command: object) -> list[str]:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout.splitlines()


def tool_rows(tool: str, *arguments: object) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output_lines(tool, *arguments, "--json")]


def number_parts(parts: list[dict[str, Any]]) -> dict[str, int]:
    uses = Counter(part["name"] for part in parts)
    return {part["name"] + (f"#{part['part']}" if uses[part["name"]] > 1 else ""): part["part"] for part in parts}


def fcl_gaps(program: str, path: Path, reach: float) -> dict[tuple[int, int], tuple[bool, float]]:
    lines = map(str.split, output_lines(program, path, reach))
    return {(int(a), int(b)): (meets == "1", float(gap)) for a, b, meets, gap in lines}


def compare(
    kind: str, distance: float | None, meets: bool, gap: float, clearance: float, rounding: float
) -> str | None:
    """How the two answers relate, or None if they contradict each other."""
    if kind == "contains":
        return "contained, which FCL cannot tell"
    if kind in ("duplicate", "overlap", "touch"):
        return "both meet" if meets else "meet, with a gap of rounding in FCL" if gap <= rounding else None
    if meets:
        return "a gap that FCL's floats have closed" if kind == "near" and distance <= rounding / 8 else None
    if kind == "near":
        return "the same distance" if abs(gap - distance) <= rounding / 8 else None
    return "both apart" if gap > clearance - rounding / 8 else None


def count_faults(tool: str, program: str, path: Path, clearance: float) -> int:
    parts = tool_rows(tool, "info", "--parts", path)
    numbers = number_parts(parts)
    rounding = ROUNDING * max(
        abs(part[end + axis] or 0) for part in parts for end in ("min_", "max_") for axis in "xyz"
    )
    start = time.monotonic()
    rows = tool_rows(tool, "clash", path, "--clearance", clearance)
    seconds = time.monotonic() - start
    ours = {(numbers[row["a"]], numbers[row["b"]]): (row["kind"], row["distance"]) for row in rows}
    theirs = fcl_gaps(program, path, 2 * clearance)
    relations = Counter()
    for pair in sorted(ours.keys() | theirs.keys()):
        answers = (*ours.get(pair, ("none", None)), *theirs.get(pair, (False, float("inf"))))
        relation = compare(*answers, clearance, rounding)
        relations[relation] += 1
        if not relation:
            print("{}: parts {} are {} at {}, but FCL has meets={} at {}".format(path.name, pair, *answers))
    fault_count = relations.pop(None, 0) + (relations["both meet"] == 0) + (relations["the same distance"] == 0)
    print(f"{path.name}: {len(parts)} parts in {seconds:.2f} s: {dict(Counter(row['kind'] for row in rows))}")
    print(f"  against FCL: {dict(relations)}: {fault_count} faults")
    return fault_count


def for_both_programs(path: Path, folder: str) -> Path:
    """FCL's side reads with assimp, which gets IFC wrong, so both get that as OBJ."""
    if path.suffix != ".ifc":
        return path
    converted = Path(folder) / path.with_suffix(".obj").name
    output_lines("IfcConvert", "--use-element-guids", "--weld-vertices", "--no-normals", path, converted)
    return converted


def main(tool: str, program: str, data: str) -> int:
    models = Path(data) / "usr/share/assimp/models"
    with tempfile.TemporaryDirectory() as folder:
        paths = {for_both_programs(models / name, folder): reach for name, reach in CLEARANCES.items()}
        return 1 if sum(count_faults(tool, program, path, reach) for path, reach in paths.items()) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
