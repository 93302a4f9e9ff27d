"""Tells whether the items of an array's subclass are just their bytes, which is all that a kernel sees."""

from functools import cache

METHODS = (
    # Through these a class takes over its library's functions.
    *("__array_ufunc__", "__array_function__", "__torch_function__", "__torch_dispatch__"),
    # These say what an item is, and how items compare and add.
    *("__getitem__", "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__add__"),
)

HARMLESS = {
    ("numpy", "matrix"),
    ("numpy", "memmap"),
    ("numpy", "recarray"),
    ("torch", "Parameter"),
    ("torchvision", "TVTensor"),
}
"""By package and name, the classes that redefine some of those methods only to choose the class of a result."""


@cache
def redefined_method(kind: type, base: type) -> str | None:
    """A method with which a subclass of `base` may give its items a unit, a mask or another meaning."""
    for ancestor in kind.__mro__:
        if ancestor in base.__mro__ or (ancestor.__module__.partition(".")[0], ancestor.__name__) in HARMLESS:
            continue
        for method in METHODS:
            if method in vars(ancestor) and not _is_switched_off(vars(ancestor)[method]):
                return method
    return None


def _is_switched_off(method: object) -> bool:
    """Whether it is PyTorch's mark for a subclass that leaves all functions as they are."""
    return getattr(method, "__name__", None) in ("_disabled_torch_function_impl", "_disabled_torch_dispatch_impl")
