"""Results outlive their objects, objects pickle, and threads, signals, forks and exits do no harm."""

import copy
import gc
import os
import pickle
import subprocess
import sys
import textwrap
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_equal

import vicinal

POINTS = np.random.default_rng(1).random((2000, 3))
BOXES = np.hstack([POINTS, POINTS + 0.03])
IDS = np.arange(len(POINTS))


def updated(bodies: Any, things: Any) -> Any:
    bodies.add(IDS, things)
    bodies.update()
    return bodies


def followed() -> vicinal.NeighborList:
    near = vicinal.NeighborList(0.05, skin=0.01, events=True)
    near.update(POINTS[::-1])
    near.update(POINTS, 1, True, radii=0.01)
    return near


# How to make each object, how to ask it, and for those that can change, a change and its reverse.
OBJECTS: dict[str, tuple[Callable[[], Any], Callable[[Any], Any], Callable[[Any, int], Any] | None]] = {
    "KDTree": (lambda: vicinal.KDTree(POINTS, boxsize=1), lambda tree: tree.query(POINTS, 3), None),
    "Mesh": (lambda: vicinal.Mesh(trimesh.creation.icosphere()), lambda mesh: mesh.closest_points(POINTS), None),
    "Frustum": (lambda: vicinal.Frustum.from_camera([0, 0, 0], [1, 1, 1]), lambda view: view.cull_boxes(BOXES), None),
    "NeighborList": (
        followed,
        lambda near: near.get("ijSd"),
        lambda near, away: near.update(POINTS[: 9 if away else None], 1, True, radii=0.01),
    ),
    "RTree": (
        lambda: vicinal.RTree(BOXES),
        lambda tree: tree.query(BOXES),
        lambda tree, away: (tree.remove if away else tree.add)(IDS, BOXES),
    ),
    "IntervalTree": (
        lambda: vicinal.IntervalTree(BOXES[:, ::3], closed="left"),
        lambda tree: tree.query(POINTS[:, 0]),
        lambda tree, away: tree.move(IDS, BOXES[:, ::3] + away),
    ),
    "World": (
        lambda: updated(vicinal.World(), BOXES),
        lambda world: world.query(BOXES),
        lambda world, away: (world.remove(IDS) if away else world.add(IDS, BOXES), world.update()),
    ),
    "Scene": (
        lambda: updated(vicinal.Scene(), vicinal.Shapes.hulls(vicinal.Hull(POINTS[:9] / 50), POINTS)),
        lambda scene: scene.closest_points(POINTS).ids,
        lambda scene, away: (scene.move(IDS, POINTS + away), scene.update()),
    ),
}


@pytest.mark.parametrize("name", OBJECTS)
def test_results_and_copies_outlive_their_object(name: str) -> None:
    make, ask, change = OBJECTS[name]
    original = make()
    result, original.label = ask(original), name
    expected, copies = copy.deepcopy(result), [pickle.loads(pickle.dumps(original)), copy.copy(original)]
    assert copies[0].label == name
    if name == "NeighborList":
        assert_equal(copies[0].ended, original.ended)
    if change:
        change(original, 1)
    del original
    gc.collect()
    for found in (result, *map(ask, copies)):
        assert_equal(found, expected)


@pytest.mark.parametrize("name", [name for name, (_, _, change) in OBJECTS.items() if change])
def test_a_query_sees_another_threads_change_whole_or_not_at_all(name: str) -> None:
    make, ask, change = OBJECTS[name]
    shared, states, is_done = make(), [], threading.Event()
    for away in (1, 0):
        change(shared, away)
        states.append(pickle.dumps(ask(shared)))

    def keep_changing() -> None:
        while not is_done.is_set():
            change(shared, 1)
            change(shared, 0)

    with ThreadPoolExecutor(3) as threads:
        changes = threads.submit(keep_changing)
        try:
            assert all(pickle.dumps(found) in states for found in threads.map(ask, [shared] * 12))
        finally:
            is_done.set()
        changes.result()


def test_the_callers_array_is_not_kept() -> None:
    points = POINTS.copy()
    tree = vicinal.KDTree(points)
    points[:] = np.nan
    assert tree.query(POINTS[7]) == (0, 7)


def run_script(script: str) -> str:
    prelude = "import os, signal, threading, time, numpy as np, vicinal\nrandom = np.random.default_rng(1)\n"
    done = subprocess.run(
        [sys.executable, "-c", prelude + textwrap.dedent(script)], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("call", "is_at_work"),
    [
        # In 16 dimensions this would take many minutes.
        ("vicinal.KDTree(points[:100_000]).query(points, 50)", "time.monotonic() > began + 0.5"),
        ("vicinal.KDTree(points)", "any(thread.name == 'vicinal' for thread in threading.enumerate())"),
    ],
    ids=["queries", "a build"],
)
def test_ctrl_c_from_another_thread_ends_a_long_call(call: str, is_at_work: str) -> None:
    script = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
        points, began = random.random((1_000_000, 16)), time.monotonic()
        def interrupt():
            while not ({is_at_work}):
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)
        try:
            threading.Thread(target=interrupt, daemon=True).start()
            {call}
        except KeyboardInterrupt:
            print(vicinal.KDTree([[0], [5]]).query([4])[1])
    """
    assert run_script(script) == "1"


def test_python_may_exit_while_threads_are_at_work() -> None:
    script = """
        points = random.random((1000, 3))
        def work():
            while True:
                vicinal.KDTree(points).query(points, workers=2)
        for _ in range(4):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
        print("leaving")
    """
    assert run_script(script) == "leaving"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="The system cannot fork.")
def test_workers_serve_a_forked_child() -> None:
    script = """
        points = random.random((20_000, 3))
        tree = vicinal.KDTree(points, workers=3)
        expected = tree.query(points, 2, workers=3)
        if os.fork() == 0:
            os._exit(0 if np.array_equal(tree.query(points, 2, workers=3), expected) else 1)
        print(os.wait()[1])
    """
    assert run_script(script) == "0"
