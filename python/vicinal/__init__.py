"""What is near what, and what touches what, for whole arrays at once.

- `KDTree`: nearest points, as scipy's
- `neighbor_list`: pairs of particles in a periodic cell, as ASE's
- `NeighborList`: the same from frame to frame, with a skin and events
- `Mesh`: rays, closest points, signed distance and clashes
- `RTree`, `IntervalTree`: boxes in memory or in a file, as shapely's STRtree; intervals
- `World`, `Scene`: moving boxes and shapes: their pairs, events and contacts
- `Shapes`: balls, boxes, planes and more, also of a `Hull`, `Heightfield`, `Compound` or `Chain`; their masses
- `Frustum`: what a camera sees
"""

from . import _core
from ._errors import IdError
from ._frustum import Frustum
from ._geometry import Chain, Heightfield, Hull
from ._interval_tree import IntervalTree
from ._kd_tree import KDTree
from ._mesh import Clash, ClosestPoints, Mesh, RayHits
from ._neighbors import NeighborList, neighbor_list
from ._proximity import Impacts, Proximities
from ._r_tree import RTree
from ._scene import Manifolds, Scene, SceneHits
from ._shapes import Compound, MassProperties, MassProperties2D, Shapes
from ._world import World

__version__: str = _core.version()

cKDTree = KDTree

__all__ = [
    "Chain",
    "Clash",
    "ClosestPoints",
    "Compound",
    "Frustum",
    "Heightfield",
    "Hull",
    "IdError",
    "Impacts",
    "IntervalTree",
    "KDTree",
    "Manifolds",
    "MassProperties",
    "MassProperties2D",
    "Mesh",
    "NeighborList",
    "Proximities",
    "RTree",
    "RayHits",
    "Scene",
    "SceneHits",
    "Shapes",
    "World",
    "cKDTree",
    "neighbor_list",
]

# So that pickles name no private module.
for _name in __all__:
    globals()[_name].__module__ = __name__
