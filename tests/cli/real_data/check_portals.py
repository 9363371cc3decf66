"""Runs `vicinal visible` on MAP12 of Freedoom: check_portals.py TOOL DATA_FOLDER

Sectors are the rooms, and the openings in two-sided lines the portals. From seeded places, every sector that
a sight line reaches must be reported. The lines stop at walls, of which the tool is told nothing.
"""

import math
import random
import struct
import subprocess
import sys
import tempfile
from collections import defaultdict, namedtuple
from collections.abc import Iterator
from pathlib import Path

VIEWS = 100
LINES_PER_VIEW = 500
HALF_HEIGHT = math.tan(math.radians(30))
HALF_WIDTH = HALF_HEIGHT * 4 / 3
NO_SIDE = 0xFFFF

Vector = tuple[float, ...]

# The front is on the right. Sight passes between the heights `low` and `high`.
Wall = namedtuple("Wall", "start end front back low high")


def read_lumps(path: Path, map_name: str) -> dict[str, bytes]:
    data = path.read_bytes()
    count, start = struct.unpack_from("<ii", data, 4)
    entries = list(struct.iter_unpack("<ii8s", data[start : start + 16 * count]))
    names = [name.rstrip(b"\0").decode() for _, _, name in entries]
    first = names.index(map_name) + 1
    return {names[i]: data[entries[i][0] :][: entries[i][1]] for i in range(first, first + 10)}


def read_level(lumps: dict[str, bytes]) -> tuple[list[Wall], list[tuple[int, int]]]:
    points = list(struct.iter_unpack("<hh", lumps["VERTEXES"]))
    heights = list(struct.iter_unpack("<hh22x", lumps["SECTORS"]))
    sectors = [sector for (sector,) in struct.iter_unpack("<28xH", lumps["SIDEDEFS"])]
    walls = []
    for start, end, right, left in struct.iter_unpack("<HH6xHH", lumps["LINEDEFS"]):
        front, back, low, high = sectors[right], None, 0, 0
        if left != NO_SIDE:
            back = sectors[left]
            low, high = max(heights[front][0], heights[back][0]), min(heights[front][1], heights[back][1])
        walls.append(Wall(points[start], points[end], front, back, low, high))
    return walls, heights


def write_portals(path: Path, portals: list[Wall]) -> None:
    with path.open("w") as table:
        table.write("portal,room_a,room_b,x,y,z\n")
        for number, (start, end, front, back, low, high) in enumerate(portals):
            for (x, y), z in (start, low), (end, low), (end, high), (start, high):
                table.write(f"{number},{front},{back},{x},{y},{z}\n")


def crossing(wall: Wall, eye: Vector, direction: Vector) -> float:
    """When the line on the floor plan meets the wall, or -1."""
    along_x, along_y = wall.end[0] - wall.start[0], wall.end[1] - wall.start[1]
    x, y = wall.start[0] - eye[0], wall.start[1] - eye[1]
    slant = direction[0] * along_y - direction[1] * along_x
    if slant == 0 or not 0 <= (x * direction[1] - y * direction[0]) / slant <= 1:
        return -1
    return (x * along_y - y * along_x) / slant


def sectors_along(walls_of: dict[int, list[Wall]], sector: int, eye: Vector, direction: Vector) -> Iterator[int]:
    """Follows at once all the lines of one column of the picture, as a range of slopes."""
    time, lowest, highest = 0, -HALF_HEIGHT, HALF_HEIGHT
    while lowest < highest:
        yield sector
        ahead = [(when, wall) for wall in walls_of[sector] if (when := crossing(wall, eye, direction)) > time]
        if not ahead:
            return
        time, wall = min(ahead, key=lambda hit: hit[0])
        lowest, highest = max(lowest, (wall.low - eye[2]) / time), min(highest, (wall.high - eye[2]) / time)
        sector = wall.back if sector == wall.front else wall.front


def compare_view(
    tool: str, table: Path, portal: Wall, walls_of: dict[int, list[Wall]], generator: random.Random
) -> tuple[set[int], set[int]]:
    """Stands just in front of the portal. Returns the sectors reached, and those reported."""
    (x0, y0), (x1, y1) = portal.start, portal.end
    share, step = generator.uniform(0.3, 0.7), 0.25 / math.hypot(x1 - x0, y1 - y0)
    eye = (
        x0 + share * (x1 - x0) + step * (y1 - y0),
        y0 + share * (y1 - y0) - step * (x1 - x0),
        generator.uniform(portal.low, portal.high),
    )
    angle = generator.uniform(0, 2 * math.pi)
    x, y = math.cos(angle), math.sin(angle)
    reached = set()
    for _ in range(LINES_PER_VIEW):
        side = generator.uniform(-HALF_WIDTH, HALF_WIDTH)
        reached.update(sectors_along(walls_of, portal.front, eye, (x - side * y, y + side * x)))
    command = [tool, "visible", table, "--room", str(portal.front), "--up", "0,0,1"]
    command += ["--eye", "{},{},{}".format(*eye), "--target", f"{eye[0] + x},{eye[1] + y},{eye[2]}"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return reached, {int(room) for room in output.split()[1:]}


def main(tool: str, data_folder: str) -> int:
    walls, heights = read_level(read_lumps(Path(data_folder, "usr/share/games/doom/freedoom2.wad"), "MAP12"))
    portals = [wall for wall in walls if wall.low < wall.high]
    walls_of = defaultdict(list)
    for wall in walls:
        for sector in {wall.front, wall.back}:
            walls_of[sector].append(wall)
    generator = random.Random(12)
    reached_count = reported_count = missed_count = 0
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "portals.csv")
        write_portals(table, portals)
        for view, portal in enumerate(generator.sample(portals, VIEWS)):
            reached, reported = compare_view(tool, table, portal, walls_of, generator)
            if reached - reported:
                print(f"View {view} misses the sectors {sorted(reached - reported)}")
            reached_count += len(reached)
            reported_count += len(reported)
            missed_count += len(reached - reported)
    print(
        f"MAP12: {len(heights)} sectors, {len(portals)} portals, {VIEWS} views: "
        f"{reached_count} sectors reached, {reported_count} reported, {missed_count} missed"
    )
    return 1 if missed_count or reached_count <= VIEWS else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
