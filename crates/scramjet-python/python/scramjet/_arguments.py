"""The checks of what the user passed. Each error names the argument."""

from math import prod
from typing import Any

from ._libraries import CPU, DTYPES, library_of
from ._subclasses import redefined_method
from ._types import Shape


class Argument:
    """An array of a supported library, device and dtype."""

    __slots__ = ("array", "device", "dtype", "library", "name", "shape", "size")

    def __init__(self, name: str, array: Any) -> None:
        kind: type = type(array)
        library = library_of(kind)
        if library is None:
            raise TypeError(f"`{name}` must be a NumPy, PyTorch or CuPy array, not {_full_name(kind)}")
        library.check_not_traced()
        if kind is not library.array_class and (method := redefined_method(kind, library.array_class)):
            raise TypeError(
                f"`{name}` is of class {_full_name(kind)}, which has its own `{method}`, so its items may mean more "
                f"than their bytes: {library.how_to_unwrap(array)}"
            )
        self.device = library.device(name, array)
        dtype = library.dtype_names.get(array.dtype)
        if dtype is None:
            raise TypeError(f"`{name}` has dtype {array.dtype}, but must have one of {', '.join(DTYPES)}")
        self.name, self.array, self.library, self.dtype = name, array, library, dtype
        self.shape: Shape = tuple(array.shape)
        self.size = prod(self.shape)

    def width(self) -> int:
        """The length of a row, which runs along the last axis."""
        if not self.shape:
            raise ValueError(f"`{self.name}` must have at least one axis")
        return self.shape[-1]

    def span(self) -> tuple[int, int]:
        """The lowest address of its bytes, and the one after the highest."""
        first, itemsize = self.library.address(self.array), self.array.itemsize
        if self.size == 0 or self.library.is_flat(self.array):
            return first, first + self.size * itemsize
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.library.strides(self.array), strict=True)]
        return first + sum(min(r, 0) for r in reaches), first + sum(max(r, 0) for r in reaches) + itemsize


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")


def check_together(first: Argument, other: Argument) -> None:
    if other.device != first.device:
        here, there = ("cpu" if each.device == CPU else f"cuda:{each.device}" for each in (other, first))
        raise ValueError(f"`{other.name}` is on {here}, but `{first.name}` is on {there}")
    if other.library is not first.library:
        raise TypeError(
            f"`{other.name}` is from {other.library.name}, but `{first.name}` is from {first.library.name}: "
            "`from_dlpack` converts one with no copy"
        )


def check_vectors(*arguments: Argument) -> None:
    for argument in arguments:
        if len(argument.shape) != 1:
            raise ValueError(f"`{argument.name}` must have one axis, but has shape {argument.shape}")


def check_same_shape(first: Argument, other: Argument) -> None:
    if other.shape != first.shape:
        raise ValueError(f"`{other.name}` has shape {other.shape}, but `{first.name}` has shape {first.shape}")


def check_same_dtype(first: Argument, other: Argument) -> None:
    if other.dtype != first.dtype:
        raise TypeError(f"`{other.name}` has dtype {other.dtype}, but `{first.name}` has dtype {first.dtype}")


def check_no_gradient(*arguments: Argument) -> None:
    """For arguments whose items go into the result, which would silently cut them off from their gradient."""
    for argument in arguments:
        if argument.library.needs_gradient(argument.array):
            raise ValueError(
                f"`{argument.name}` requires a gradient or has a tangent, but the result would have none: "
                "pass its `detach()`"
            )


def check_choice(name: str, given: object, choices: tuple[str, ...]) -> None:
    if not isinstance(given, str) or given not in choices:
        raise ValueError(f"`{name}` must be one of {', '.join(map(repr, choices))}, not {given!r}")


def check_positions_output(out: Argument, shape: Shape, largest: int, *inputs: Argument) -> None:
    """That positions up to `largest` can be written to `out`, with no change to the inputs."""
    if out.dtype not in ("int32", "int64"):
        raise TypeError(f"`{out.name}` has dtype {out.dtype}, but must have int32 or int64")
    if out.dtype == "int32" and largest >= 2**31:
        raise ValueError(f"`{out.name}` has dtype int32, which cannot hold the position {largest}")
    if out.shape != shape:
        raise ValueError(f"`{out.name}` has shape {out.shape}, but the result has shape {shape}")
    if not out.library.is_writable(out.array):
        raise ValueError(f"`{out.name}` is read-only")
    if not out.library.is_flat(out.array) and _may_overlap_itself(out):
        raise ValueError(f"`{out.name}` has items that may share memory, as in a broadcast array")
    start, end = out.span()
    for argument in inputs:
        other_start, other_end = argument.span()
        if max(start, other_start) < min(end, other_end):
            raise ValueError(f"`{out.name}` may share memory with `{argument.name}`, which must not change")


def _may_overlap_itself(argument: Argument) -> bool:
    """False if each axis steps over all that the axes with smaller strides reach."""
    reach = argument.array.itemsize
    strides = map(abs, argument.library.strides(argument.array))
    for stride, n in sorted(zip(strides, argument.shape, strict=True)):
        if n > 1 and stride < reach:
            return True
        reach += (n - 1) * stride
    return False
