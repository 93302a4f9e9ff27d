"""A subclass works if its items are just their bytes, and is refused if they may mean more."""

import numpy as np
import pytest
import scramjet


def as_subclass(array, **members):
    """The array as one of a class whose parent has these members."""
    kind = type("Child", (type("Parent", (type(array),), members),), {})
    return array.as_subclass(kind) if hasattr(array, "as_subclass") else array.view(type=kind)


def test_a_subclass_that_only_adds_works(on):
    items = as_subclass(on.array([3, 1, 2]), source="a file", describe=lambda self: self.source)
    assert on.numpy(scramjet.sort(items)).tolist() == [1, 2, 3]
    assert on.numpy(scramjet.sort(items[::2])).tolist() == [2, 3]


@pytest.mark.parametrize("method", ["__array_ufunc__", "__array_function__", "__getitem__", "__lt__", "__eq__"])
def test_a_subclass_that_redefines_its_items_is_refused(on, method):
    plain, odd = on.array([1, 2]), as_subclass(on.array([1, 2]), **{method: lambda *_: NotImplemented})
    for name in "sorted", "needles", "out":
        with pytest.raises(
            TypeError, match=f"^`{name}` is of class .*Child, which has its own `{method}`.*: pass plain"
        ):
            scramjet.searchsorted(**{"sorted": plain, "needles": plain, name: odd})


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_numpys_own_subclasses(tmp_path):
    mapped = np.memmap(tmp_path / "items", np.int64, "w+", shape=(2, 2))
    mapped[:] = [[2, 1], [4, 3]]
    for items in mapped, np.matrix(mapped), np.array(mapped).view(np.recarray):
        assert scramjet.sort(items).tolist() == [[1, 2], [3, 4]]
    with pytest.raises(TypeError, match=r"^`array` .* masked array, so pass its `filled\(\)`"):
        scramjet.sort(np.ma.array([3, 1, 2], mask=[0, 1, 0]))


def test_units_are_not_ignored():
    units = pytest.importorskip("astropy.units")
    marks, needle = [1.0, 2.0, 3.0] * units.km, [1500.0] * units.m
    with pytest.raises(TypeError, match="^`sorted` is of class astropy.*Quantity"):
        scramjet.searchsorted(marks, needle)
    assert scramjet.searchsorted(marks.view(np.ndarray), needle.to(units.km).view(np.ndarray)).tolist() == [1]


@pytest.mark.filterwarnings("ignore:.*prototype stage")
@pytest.mark.parametrize("on", ["torch_cpu", "torch_cuda"], indirect=True)
def test_pytorchs_own_subclasses(on):
    torch, items = on.torch, on.array([3.0, 1.0, 2.0])
    assert scramjet.sort(torch.nn.Parameter(items, requires_grad=False)).tolist() == [1, 2, 3]
    with pytest.raises(TypeError, match="^`array` .* masked tensor, so pass its `to_tensor"):
        scramjet.sort(torch.masked.masked_tensor(items, items > 1))
    with pytest.raises(TypeError, match="^`array` .* `__torch_function__`"):
        scramjet.sort(torch.nn.UninitializedBuffer())


def test_torchvisions_images_work():
    image = pytest.importorskip("torchvision.tv_tensors").Image([[3, 1, 2]])
    assert scramjet.sort(image).tolist() == [[[1, 2, 3]]]
