"""What the package's tests share."""

import os

import hypothesis
import numpy as np
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
def random() -> np.random.Generator:
    return np.random.default_rng(int(os.environ.get("VICINAL_TEST_SEED", 1)))


@pytest.fixture(params=[(0, 0, 0), (512_345.678, 5_412_345.678, 312.5)], ids=["at zero", "at survey coordinates"])
def offset(request: pytest.FixtureRequest) -> np.ndarray:
    return np.array(request.param, float)
