"""Races the installed package against its peers on one thread, conversions included, and checks the answers."""

import argparse
import csv
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import ase
import freud
import igl
import matscipy.neighbours
import numpy as np
import scipy.spatial
import shapely
import trimesh

import vicinal

Job = Callable[[], Any]

ROUNDS = 3
SECONDS_PER_TURN = 0.5


@dataclass
class Case:
    """`agree` gets vicinal's answer and a peer's. The fastest of the peers counts."""

    name: str
    ours: Job
    peers: dict[str, Job]
    agree: Callable[[Any, Any], bool]


def same_neighbors(ours: Any, theirs: Any) -> bool:
    return np.allclose(ours[0], theirs[0], rtol=1e-12) and np.array_equal(ours[1], theirs[1])


def point_cases(random: np.random.Generator) -> Iterator[Case]:
    points, queries = random.random((1_000_000, 3)), random.random((300_000, 3))

    def midpoint_tree(**options: Any) -> Any:
        return scipy.spatial.cKDTree(points, balanced_tree=False, compact_nodes=False, **options)

    for name, build in (("build", lambda: scipy.spatial.KDTree(points)), ("build midpoints", midpoint_tree)):
        yield Case(
            name,
            lambda: vicinal.KDTree(points),
            {"scipy": build},
            lambda ours, theirs: same_neighbors(ours.query(queries[:1000]), theirs.query(queries[:1000])),
        )
    for name, boxsize in (("8 nearest", None), ("8 nearest periodic", 1.0)):
        ours, theirs = vicinal.KDTree(points, boxsize=boxsize), midpoint_tree(boxsize=boxsize)
        yield Case(
            name,
            lambda tree=ours: tree.query(queries, 8),
            {"scipy": lambda tree=theirs: tree.query(queries, 8)},
            same_neighbors,
        )
    ours, theirs = vicinal.KDTree(points), midpoint_tree()
    yield Case(
        "one query",
        lambda: np.array([ours.query(point) for point in queries[:10_000]]).T,
        {"scipy": lambda: np.array([theirs.query(point) for point in queries[:10_000]]).T},
        same_neighbors,
    )


def particle_cases(random: np.random.Generator) -> Iterator[Case]:
    """A shaken face-centred lattice at the density and the cutoff of the usual Lennard-Jones benchmark."""
    cells, spacing, cutoff = np.array([29, 29, 30]), (4 / 0.8442) ** (1 / 3), 2.8
    corners = np.indices(cells).reshape(3, -1).T[:, None]
    sites = (corners + np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2).reshape(-1, 3) * spacing
    lengths = cells * spacing
    positions = (sites + random.normal(0, 0.2, sites.shape)) % lengths
    atoms = ase.Atoms(positions=positions, cell=lengths, pbc=True)

    def by_freud() -> int:
        query = freud.locality.AABBQuery(freud.Box(*lengths), positions - lengths / 2)
        return len(query.query(query.points, {"r_max": cutoff, "exclude_ii": True}).toNeighborList()) // 2

    def by_scipy() -> int:
        return len(scipy.spatial.cKDTree(positions, boxsize=lengths).query_pairs(cutoff, output_type="ndarray"))

    # Each gives its own kind of list: scipy's has no shifts and no order. freud works in float.
    yield Case(
        "neighbor_list",
        lambda: len(vicinal.neighbor_list(positions, cutoff, lengths, True)[0]),
        {
            "scipy": by_scipy,
            "matscipy": lambda: len(matscipy.neighbours.neighbour_list("ijS", atoms, cutoff)[0]) // 2,
            "freud": by_freud,
        },
        lambda ours, theirs: abs(ours - theirs) <= ours * 1e-5,
    )


def box_cases(random: np.random.Generator) -> Iterator[Case]:
    def boxes(count: int, size: float) -> Any:
        corners = random.random((count, 2))
        return np.hstack([corners, corners + size * random.random((count, 2))])

    entries, windows = boxes(500_000, 0.001), boxes(100_000, 0.01)
    ours, theirs = vicinal.RTree(entries), shapely.STRtree(shapely.box(*entries.T))
    polygons = shapely.box(*windows.T)  # Made beforehand, as shapely's users have them.
    yield Case(
        "windows",
        lambda: ours.query(windows),
        {"shapely": lambda: theirs.query(polygons)},
        lambda ours, theirs: np.array_equal(ours, theirs[:, np.lexsort(theirs[::-1])]),
    )


def mesh_cases(random: np.random.Generator) -> Iterator[Case]:
    torus = trimesh.creation.torus(1, 0.4, 320, 160)
    vertices = np.array(torus.vertices) + 0.03 * np.sin(9 * torus.vertices[:, [1, 2, 0]])
    faces, points = np.array(torus.faces), random.uniform((-1.5, -1.5, -0.5), (1.5, 1.5, 0.5), (100_000, 3))
    signs = {
        "libigl, pseudonormals": igl.SIGNED_DISTANCE_TYPE_PSEUDONORMAL,
        "libigl, fast winding": igl.SIGNED_DISTANCE_TYPE_FAST_WINDING_NUMBER,
    }

    def agree(ours: Any, theirs: Any) -> bool:
        # The fast winding number scales libigl's distance by a few thousandths.
        return np.array_equal(ours < 0, theirs < 0) and np.allclose(ours, theirs, rtol=0.05)

    yield Case(
        "signed distance",
        lambda: vicinal.Mesh(vertices, faces).signed_distance(points),
        {name: lambda sign=sign: igl.signed_distance(points, vertices, faces, sign)[0] for name, sign in signs.items()},
        agree,
    )


def timed(job: Job) -> tuple[Any, float]:
    """A short job is repeated, since memory that has lain idle can be slow to come back on a virtual machine."""
    times: list[float] = []
    while sum(times) < SECONDS_PER_TURN:
        began = time.process_time()
        answer = job()
        times.append(time.process_time() - began)
    return answer, min(times)


def race(case: Case) -> tuple[str, float, float]:
    """The fastest peer, its best time and vicinal's. They take turns, and a peer that is far behind drops out."""
    jobs = {"vicinal": case.ours, **case.peers}
    best = dict.fromkeys(jobs, np.inf)
    for turn in range(ROUNDS):
        for name, job in jobs.items():
            if turn and name in case.peers and best[name] > 1.5 * min(best[peer] for peer in case.peers):
                continue
            answer, seconds = timed(job)
            best[name] = min(best[name], seconds)
            if name == "vicinal":
                ours = answer
            elif turn == 0 and not case.agree(ours, answer):
                raise SystemExit(f"{case.name}: vicinal and {name} disagree.")
    peer = min(case.peers, key=best.__getitem__)
    return peer, best[peer], best["vicinal"]


def main() -> None:
    groups = {"points": point_cases, "particles": particle_cases, "boxes": box_cases, "mesh": mesh_cases}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv", required=True, help="gets case,peer,ratio")
    parser.add_argument("--only", choices=groups, help="one group of cases")
    arguments = parser.parse_args()
    freud.parallel.set_num_threads(1)
    with open(arguments.csv, "w", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["case", "peer", "ratio"])
        print(f"{'Case':22}{'Fastest peer':24}{'Peer, ms':>10}{'vicinal, ms':>13}{'Ratio':>7}")
        for group in [arguments.only] if arguments.only else groups:
            for case in groups[group](np.random.default_rng(1)):
                peer, theirs, ours = race(case)
                print(f"{case.name:22}{peer:24}{theirs * 1e3:10.1f}{ours * 1e3:13.1f}{theirs / ours:7.1f}", flush=True)
                rows.writerow([case.name, peer.split(",")[0], f"{theirs / ours:.2f}"])


if __name__ == "__main__":
    main()
