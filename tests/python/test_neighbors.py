"""neighbor_list and NeighborList against ASE's."""

from typing import Any

import ase
import ase.build
import ase.neighborlist
import numpy as np
import pytest
from numpy.random import Generator
from numpy.testing import assert_allclose, assert_array_equal

from vicinal import NeighborList, neighbor_list


def gas(random: Generator, pbc: Any, count: int = 40) -> ase.Atoms:
    cell = np.diag([2.0, 6, 7]) + random.uniform(-0.6, 0.6, (3, 3))
    return ase.Atoms(random.choice([1, 6, 8], count), random.uniform(-0.5, 1.5, (count, 3)) @ cell, cell=cell, pbc=pbc)


def as_set(i: np.ndarray, j: np.ndarray, shifts: np.ndarray) -> set[tuple[int, ...]]:
    rows = {tuple(row) for row in np.column_stack([i, j, shifts]).tolist()}
    assert len(rows) == len(i)
    return rows


@pytest.mark.parametrize("pbc", [True, False, (True, False, True)])
@pytest.mark.parametrize("self_interaction", [False, True])
def test_ases_call_gives_ases_arrays(random: Generator, pbc: Any, self_interaction: bool) -> None:
    atoms = gas(random, pbc)
    for cutoff in [2.5, random.uniform(0.5, 1.5, len(atoms)), {("H", "C"): 2.4, (8, 8): 1.9}]:
        found = [
            search("ijSDd", atoms, cutoff, self_interaction)
            for search in (neighbor_list, ase.neighborlist.neighbor_list)
        ]
        orders = [np.lexsort([*shifts.T, j, i]) for i, j, shifts, _, _ in found]
        assert (np.diff(found[0][0]) >= 0).all()
        for ours, theirs in zip(*found, strict=True):
            assert ours.dtype == theirs.dtype
            assert_allclose(ours[orders[0]], theirs[orders[1]], atol=1e-12)


def test_a_half_list_has_each_pair_once(random: Generator) -> None:
    atoms = gas(random, True)
    i, j, shifts = neighbor_list(atoms.positions, 2.5, atoms.cell, True)
    assert (i <= j).all()
    both_ways = as_set(np.append(i, j), np.append(j, i), np.vstack([shifts, -shifts]))
    assert both_ways == as_set(*ase.neighborlist.neighbor_list("ijS", atoms, 2.5))
    assert both_ways == as_set(*neighbor_list(atoms, 2.5, full=True, workers=2))


@pytest.mark.parametrize("cutoff", [2.0, np.ones(27)])
def test_the_cutoff_itself_is_left_out_as_in_ase_unless_it_is_asked_for(cutoff: Any) -> None:
    atoms = ase.build.bulk("Po", "sc", a=2).repeat(3)
    assert len(neighbor_list("i", atoms, cutoff)) == len(ase.neighborlist.neighbor_list("i", atoms, cutoff)) == 0
    assert len(neighbor_list(atoms, cutoff, quantities="i", inclusive=True)) == 3 * 27


def test_a_plane_needs_no_third_axis() -> None:
    i, j, shifts, vectors = neighbor_list([[0.5, 1], [9.5, 1]], 2, [10, 10], True, quantities="ijSD")
    assert (i.tolist(), j.tolist(), shifts.tolist(), vectors.tolist()) == ([0], [1], [[-1, 0]], [[-1, 0]])


def test_a_list_with_a_skin_follows_moving_particles(random: Generator) -> None:
    positions, near = random.uniform(0, 8, (300, 3)), NeighborList(1.2, skin=0.3, events=True)
    before: set[tuple[int, ...]] = set()
    rebuilds = 0
    for _ in range(20):
        positions += random.normal(0, 0.02, positions.shape)
        rebuilds += near.update(positions, 8, True)
        for ours, anew in zip(near.get("ijSd"), neighbor_list(positions, 1.2, 8, True, quantities="ijSd"), strict=True):
            assert_array_equal(ours, anew)
        now = set(zip(*near.get("ij"), strict=True))
        assert near.began.tolist() == sorted(map(list, now - before))
        assert near.ended.tolist() == sorted(map(list, before - now))
        before = now
    assert 1 < rebuilds < 15


def test_bad_input_is_refused() -> None:
    with pytest.raises(ValueError, match="needs a `cell`"):
        neighbor_list([[0, 0, 0]], 1, pbc=True)
    with pytest.raises(ValueError, match="cell"):
        neighbor_list([[0, 0, 0]], 1, np.ones((3, 3)), True)
    with pytest.warns(UserWarning, match="no effect without `pbc`"):
        neighbor_list([[0, 0, 0]], 1, cell=5)
    with pytest.raises(ValueError, match="there are 3 particles"):
        neighbor_list(np.eye(3), [1])
    with pytest.raises(TypeError, match="radii"):
        NeighborList([1, 1])
    with pytest.raises(ValueError, match="letters"):
        neighbor_list([[0, 0, 0]], 1, quantities="x")
    with pytest.raises(ValueError, match="events=True"):
        NeighborList(1).began  # noqa: B018
