"""Runs `vicinal info` on Debian's sample models: check_models.py TOOL DATA_FOLDER

Each must give the counts that count_models.py finds, or the message listed here.
"""

import json
import math
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from count_models import FORMATS, expected_facts

REFUSALS = {
    "box_UTF16BE.obj": "UTF-16",
    "number_formats.obj": "line 11: expected a finite number for z, but found '3.1+e2'",
    "pond.0.ply": "at least 2171581 bytes of data, but 2171512 follow",
    "invalid.off": "line 6: a face has 0 corners",
    "BoxWithInfinites.glb": "vertex 0 is at (-inf",
    "IndexOutOfRange/*": "use vertices that their mesh does not have",
    "prim.off": "line 24: the header counts 7 faces",
    "IncorrectVertexArrays/*": "35 corners, which make no whole triangles",
    "MissingBin/*": "cannot read 'BoxTextured0.bin'",
    "RecursiveNodes.gltf": "in or below a loop",
    "NoScene.gltf": "no scene",
    "SceneWithoutNodes.gltf": "no vertices",
    "SchemaFailures/*": "'scene' must be a whole number",
    "wrongTypes/badArray.gltf": "'primitives' must be an array",
}

WARNINGS = {
    "*-shuffled.off": "face opposite ways",
    "boeing.off": "face opposite ways",
    "propeller.stl": "face opposite ways",
    "regr_3429812.obj": "face opposite ways",
}

KNOWN_FACTS = {
    "bunny.obj": {"triangles": 69666},
    "head.stl": {"triangles": 117694},
    "2CylinderEngine.glb": {"triangles": 121496},
    "AC14-FZK-Haus.ifc": {"parts": 110},  # As assimp counts its elements.
}

# gltfpack quantises by default. With these it also compresses, and places repeated meshes as instances.
PACKINGS = ([], ["-cc"], ["-c", "-mi"], ["-cc", "-noq"])
PACKED_SAMPLES = ("2CylinderEngine-glTF-Binary/*", "simple_skin.gltf", "AnimatedMorphCube.gltf")

LEAST_SAMPLE_COUNT = 270


def format_of(path: Path) -> str:
    """Samples without an extension are in a folder named for their format."""
    return (path.suffix[1:] or path.parent.name).lower()


def find_samples(share: Path, scratch: Path) -> list[Path]:
    with tarfile.open(share / "doc/libcgal-dev/data.tar.gz") as archive:
        archive.extractall(scratch)
    assimp = share / "assimp/models"
    folders = [assimp / name for name in ("OBJ", "PLY", "STL", "OFF", "glTF2")]
    folders += [share / "opencascade/data/stl", scratch]
    found = [path for folder in folders for path in sorted(folder.rglob("*"))]
    found = [path for path in found if path.is_file() and format_of(path) in FORMATS]
    return [*found, share / "glmark2/models/bunny.obj", assimp / "IFC/AC14-FZK-Haus.ifc"]


def listed_for(path: Path, table: dict[str, Any]) -> Any:
    return next((value for ending, value in table.items() if path.match(ending)), None)


def find_faults(tool: str, path: Path) -> Iterator[str]:
    run = subprocess.run([tool, "info", "--json", path], capture_output=True, text=True, timeout=120)
    refusal = listed_for(path, REFUSALS)
    message = refusal or listed_for(path, WARNINGS)
    if run.returncode != (1 if refusal else 0) or (message not in run.stderr if message else run.stderr):
        yield f"status {run.returncode} and {run.stderr.strip()!r}, but expected {message!r}"
    if run.returncode != 0 or refusal:
        return
    found = json.loads(run.stdout)
    expected = expected_facts(path.read_bytes(), format_of(path)) if format_of(path) in FORMATS else {}
    for name, value in {**expected, **(listed_for(path, KNOWN_FACTS) or {})}.items():
        if not math.isclose(found[name], value, rel_tol=1e-9 if name == "area" else 0):
            yield f"{name} is {found[name]}, but expected {value}"


def measure(tool: str, path: Path) -> dict:
    return json.loads(subprocess.run([tool, "info", "--json", path], capture_output=True, check=True).stdout)


def find_packing_faults(tool: str, path: Path, scratch: Path) -> Iterator[str]:
    """gltfpack rounds positions to 14 bits, and should change nothing else."""
    plain = measure(tool, path)
    size = max(plain["max_" + axis] - plain["min_" + axis] for axis in "xyz")
    for options in PACKINGS:
        subprocess.run(
            ["gltfpack", "-i", path, "-o", scratch / "packed.glb", *options], capture_output=True, check=True
        )
        packed = measure(tool, scratch / "packed.glb")
        for name in ("area", *(end + axis for end in ("min_", "max_") for axis in "xyz")):
            if abs(packed[name] - plain[name]) > 1e-3 * (plain[name] if name == "area" else size):
                yield f"after gltfpack {options}, {name} is {packed[name]}, but was {plain[name]}"


def main(tool: str, data: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        samples = find_samples(Path(data) / "usr/share", Path(scratch))
        faults = [f"{path}: {fault}" for path in samples for fault in find_faults(tool, path)]
        for pattern in PACKED_SAMPLES:
            path = next(path for path in samples if path.match(pattern))
            faults += [f"{path}: {fault}" for fault in find_packing_faults(tool, path, Path(scratch))]
    if len(samples) < LEAST_SAMPLE_COUNT:
        faults.append(f"only {len(samples)} samples were found in {data}")
    refused_count = sum(listed_for(path, REFUSALS) is not None for path in samples)
    print(*faults, f"{len(samples)} models, {refused_count} of them to be refused: {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
