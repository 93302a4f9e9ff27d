"""Each test that takes `on` runs once for each library and device. One that is not installed or present is skipped."""

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from support import DTYPES

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class OnNumPy:
    def has(self, dtype):
        return True

    def array(self, items):
        return np.array(items)

    def numpy(self, array):
        assert type(array) is np.ndarray
        return array


class WithoutTimes:
    def has(self, dtype):
        return dtype.kind not in "mM"


class OnTorch(WithoutTimes):
    def __init__(self, device):
        self.torch, self.device = pytest.importorskip("torch"), device
        if device == "cuda" and not self.torch.cuda.is_available():
            pytest.skip("needs a GPU")

    def array(self, items):
        return self.torch.from_numpy(np.array(items)).to(self.device)

    def numpy(self, array):
        assert type(array) is self.torch.Tensor and array.device.type == self.device
        return array.cpu().numpy()


class OnCuPy(WithoutTimes):
    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        if not self.cupy.cuda.is_available():
            pytest.skip("needs a GPU")

    def array(self, items):
        return self.cupy.array(np.array(items))

    def numpy(self, array):
        assert type(array) is self.cupy.ndarray
        return array.get()


PLACES = {"numpy": OnNumPy, "torch_cpu": lambda: OnTorch("cpu"), "torch_cuda": lambda: OnTorch("cuda"), "cupy": OnCuPy}


@pytest.fixture(params=PLACES)
def on(request):
    return PLACES[request.param]()


@pytest.fixture(params=DTYPES, ids=str)
def dtype(request, on):
    if not on.has(request.param):
        pytest.skip("only NumPy has times")
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def torch():
    """PyTorch, with a GPU."""
    return OnTorch("cuda").torch


@pytest.fixture
def cupy():
    """CuPy, with a GPU."""
    return OnCuPy().cupy
