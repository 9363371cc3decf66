"""Compares `overlap` with bedtools, and `nearest`, `range` and `rtree` with brute force.

Usage: check_indexes.py TOOL DATA_FOLDER
"""

import csv
import gzip
import heapq
import io
import itertools
import math
import random
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

Point = Sequence[float]

QUERY_COUNT = 40
NEIGHBOR_COUNT = 10
CITY_HEADER = "id,name,,,y,x,,,country,,,,,,population,,,,changed"


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def tool_rows(*command: object) -> list[list[str]]:
    return list(csv.reader(io.StringIO(output(*command))))[1:]


def is_fault(title: str, ours: Sequence[object], theirs: Sequence[object]) -> bool:
    differs = ours != theirs or not theirs
    print(f"{title}: {len(ours)} rows, {f'NOT the {len(theirs)} expected' if differs else 'as expected'}")
    return differs


def bed_features(path: Path) -> list[list[str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return [line.split("\t")[:3] for line in file.read().splitlines()]


def write_numbered(path: Path, features: list[list[str]]) -> Path:
    path.write_text("".join("\t".join([*feature, str(row)]) + "\n" for row, feature in enumerate(features)))
    return path


def check_overlaps(tool: str, share: Path, scratch: Path) -> Iterator[bool]:
    files = sorted((share / "bedtools/data").glob("*.bed.gz"))
    genes = share / "bedtools/data/knownGene.hg18.chr21.bed"
    # No real file has features of no length or several chromosomes, so one is made of the others.
    mixed = [feature for path in [*files, genes] for feature in bed_features(path)[::7]]
    mixed += [[name, position, position] for name, *ends in mixed[::3] for position in ends]
    mixed_path = write_numbered(scratch / "mixed.bed", mixed)
    for features, queries in [*itertools.combinations(files, 2), (genes, genes), (mixed_path, mixed_path)]:
        a = write_numbered(scratch / "a.bed", bed_features(queries))
        b = write_numbered(scratch / "b.bed", bed_features(features))
        lines = output("bedtools", "intersect", "-wa", "-wb", "-a", a, "-b", b).splitlines()
        theirs = sorted((int(cells[3]), int(cells[7])) for cells in map(str.split, lines))
        ours = [(int(query), int(found)) for query, found in tool_rows(tool, "overlap", features, queries)]
        yield is_fault(f"overlap {features.name} {queries.name}", ours, theirs)


def distance(a: Point, b: Point) -> float:
    total = 0.0  # Not sum(), which rounds otherwise in later versions of Python.
    for p, q in zip(a, b, strict=True):
        total += (p - q) * (p - q)
    return math.sqrt(total)


def check_neighbors(
    title: str, command: list[object], ids: Sequence[int], points: Sequence[Point], scratch: Path
) -> Iterator[bool]:
    """Equal distances go by position in `ids`. The radius is one of the distances, so it tests the bound."""
    generator = random.Random(1)
    queries = generator.sample(points, QUERY_COUNT)
    queries[::2] = [
        [(p + q) / 2 for p, q in zip(query, generator.choice(points), strict=True)] for query in queries[::2]
    ]
    path = scratch / "queries.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in ["xyz"[: len(points[0])], *queries]))
    distances = [[(distance(query, point), i) for i, point in enumerate(points)] for query in queries]
    nearest = [heapq.nsmallest(NEIGHBOR_COUNT, row) for row in distances]
    radius = nearest[1][-1][0]
    within = [sorted(pair for pair in row if pair[0] <= radius) for row in distances]
    for option, value, answers in (("-k", NEIGHBOR_COUNT, nearest), ("--radius", radius, within)):
        theirs = [(query, ids[i], gap) for query, row in enumerate(answers) for gap, i in row]
        ours = [(int(query), int(found), float(gap)) for query, found, gap in tool_rows(*command, path, option, value)]
        yield is_fault(f"{title} {option} {value}", ours, theirs)


def check_models(tool: str, share: Path, scratch: Path) -> Iterator[bool]:
    bunny = share / "glmark2/models/bunny.obj"
    building = scratch / "building.ply"
    with tarfile.open(share / "doc/libcgal-dev/data.tar.gz") as archive:
        building.write_bytes(archive.extractfile("data/points_3/building.ply").read())
    vertex_lines = {
        bunny: [line[2:] for line in bunny.read_text().splitlines() if line.startswith("v ")],
        building: building.read_text().split("end_header\n")[1].splitlines(),
    }
    for path, lines in vertex_lines.items():
        points = [list(map(float, line.split()[:3])) for line in lines]
        yield from check_neighbors(f"nearest {path.name}", [tool, "nearest", path], range(len(points)), points, scratch)


def check_cities(tool: str, share: Path, scratch: Path) -> Iterator[bool]:
    path = share / "libtimezonemap/ui/cities15000.txt"
    cities = [line.split("\t") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")]
    table, index = [path, "--header", CITY_HEADER], scratch / "cities.idx"

    def ids_and_points(rows: list[list[str]]) -> tuple[list[int], list[Point]]:
        return [int(city[0]) for city in rows], [(float(city[5]), float(city[4])) for city in rows]

    yield from check_neighbors("nearest cities", [tool, "nearest", *table], *ids_and_points(cities), scratch)

    ours = tool_rows(tool, "range", *table, "population>=100000", "y<50.5", "changed>01.01.2012")
    theirs = [city for city in cities if int(city[14]) >= 100000 and float(city[4]) < 50.5 and city[18] > "2012-01-01"]
    yield is_fault("range cities", ours, [[cell.strip(" ") for cell in city] for city in theirs])

    output(tool, "rtree", "build", index, *table)
    ids, points = ids_and_points(sorted(cities, key=lambda city: int(city[0])))
    yield from check_neighbors("rtree nearest cities", [tool, "rtree", "nearest", index], ids, points, scratch)
    (scratch / "window.csv").write_text("min_x,min_y,max_x,max_y\n-10,35,30,60\n")
    ours = [int(found) for _, found in tool_rows(tool, "rtree", "window", index, scratch / "window.csv")]
    yield is_fault(
        "rtree window cities",
        ours,
        [i for i, (x, y) in zip(ids, points, strict=True) if -10 <= x <= 30 and 35 <= y <= 60],
    )


def main(tool: str, data: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        checks = (check_overlaps, check_cities, check_models)
        fault_count = sum(sum(check(tool, Path(data) / "usr/share", Path(scratch))) for check in checks)
    print(f"{fault_count} faults")
    return 1 if fault_count else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
