"""Counts and measures sound model files, sharing no code with the tool or with assimp."""

import json
import math
import struct
from collections import Counter
from collections.abc import Sequence
from typing import Any

Point = tuple[float, ...]
Face = Sequence[int]
Polygons = tuple[list[Point], list[Face]]


def words_of_lines(data: bytes) -> list[list[bytes]]:
    lines = (line.split(b"#")[0].split() for line in data.splitlines())
    return [words for words in lines if words]


def point(words: list[bytes]) -> Point:
    return tuple(float(word) for word in words[:3])


def read_obj(data: bytes) -> Polygons:
    points, faces = [], []
    for keyword, *words in words_of_lines(data):
        if keyword == b"v":
            points.append(point(words))
        elif keyword == b"f":
            numbers = [int(word.split(b"/")[0]) for word in words]
            faces.append([number - 1 if number > 0 else len(points) + number for number in numbers])
    return points, faces


def listed_faces(lines: list[list[bytes]]) -> list[Face]:
    return [[int(word) for word in words[1 : 1 + int(words[0])]] for words in lines]


def read_off(data: bytes) -> Polygons:
    _, counts, *lines = words_of_lines(data)
    point_count, face_count = int(counts[0]), int(counts[1])
    return [point(words) for words in lines[:point_count]], listed_faces(lines[point_count:][:face_count])


def read_xyz(data: bytes) -> Polygons:
    return [point(words) for words in words_of_lines(data)], []


def read_stl(data: bytes) -> Polygons:
    if b"\0" in data:
        facets = struct.iter_unpack("<12x9f2x", data[84:])
        points = [facet[start : start + 3] for facet in facets for start in (0, 3, 6)]
    else:
        points = [point(words[1:]) for words in words_of_lines(data) if words[0] == b"vertex"]
    return points, [range(start, start + 3) for start in range(0, len(points), 3)]


def read_ply(data: bytes) -> Polygons:
    """In all samples the vertices come first, and binary faces are triangles."""
    header, body = data.split(b"end_header", 1)
    body = body.split(b"\n", 1)[1]
    counts, layout = Counter(), "<"
    for keyword, *words in words_of_lines(header):
        if keyword == b"element":
            counts[words[0]] = int(words[1])
        elif keyword == b"property" and len(counts) == 1 and b"binary" in header:
            layout += {b"float": "f", b"double": "d", b"uchar": "B", b"int": "i"}[words[0]]
    if b"format ascii" in header:
        lines = words_of_lines(body)
        points = [point(words) for words in lines[: counts[b"vertex"]]]
        return points, listed_faces(lines[len(points) :][: counts[b"face"]])
    size = struct.calcsize(layout) * counts[b"vertex"]
    points = [values[:3] for values in struct.iter_unpack(layout, body[:size])]
    return points, list(struct.iter_unpack("<x3i", body[size:][: 13 * counts[b"face"]]))


def triangle_area(a: Point, b: Point, c: Point) -> float:
    u, v = [b[i] - a[i] for i in range(3)], [c[i] - a[i] for i in range(3)]
    return math.hypot(*(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3))) / 2


def measure_polygons(points: list[Point], faces: list[Face]) -> dict[str, float]:
    faces = [[points[index] for index in face] for face in faces]
    used = {corner for face in faces for corner in face} or set(points)
    facts = {"triangles": sum(len(face) - 2 for face in faces), "vertices": len(used)}
    for axis, name in enumerate("xyz"):
        facts["min_" + name] = min(corner[axis] for corner in used)
        facts["max_" + name] = max(corner[axis] for corner in used)
    sides = Counter(frozenset((face[i - 1], face[i])) for face in faces for i in range(len(face)))
    edge_uses = [uses for side, uses in sides.items() if len(side) == 2]
    facts["closed"] = bool(edge_uses) and all(uses % 2 == 0 for uses in edge_uses)
    if all(len(face) == 3 for face in faces):
        facts["area"] = math.fsum(triangle_area(*face) for face in faces)
    return facts


def count_gltf(data: bytes) -> dict[str, float]:
    if data.startswith(b"glTF"):
        data = data[20:][: struct.unpack_from("<I", data, 12)[0]]
    document = json.loads(data)

    def triangles_of(primitive: dict[str, Any]) -> int:
        corners = document["accessors"][primitive.get("indices", primitive["attributes"]["POSITION"])]["count"]
        return {4: corners // 3, 5: corners - 2, 6: corners - 2}.get(primitive.get("mode", 4), 0)

    facts = {"parts": 0, "triangles": 0}
    waiting = list(document["scenes"][document.get("scene", 0)]["nodes"])
    while waiting:
        node = document["nodes"][waiting.pop()]
        waiting += node.get("children", [])
        if "mesh" in node:
            facts["parts"] += 1
            facts["triangles"] += sum(map(triangles_of, document["meshes"][node["mesh"]]["primitives"]))
    return facts


READERS = {"obj": read_obj, "off": read_off, "ply": read_ply, "stl": read_stl, "xyz": read_xyz, "pwn": read_xyz}
FORMATS = {*READERS, "gltf", "glb"}


def expected_facts(data: bytes, extension: str) -> dict[str, float]:
    """Some columns of `vicinal info`, by name."""
    return measure_polygons(*READERS[extension](data)) if extension in READERS else count_gltf(data)
