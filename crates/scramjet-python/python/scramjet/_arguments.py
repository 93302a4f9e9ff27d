"""The checks of what the user passed. Each error names the argument."""

import operator
from math import prod
from typing import Any, NoReturn

from ._library import CPU, INTEGERS, Library, library_of
from ._subclasses import redefined_method
from ._types import Shape


class Argument:
    """An array of a supported library, device and dtype.

    It `is_traced` if its library must see the call. It may then have no memory, and symbols for its shape.
    """

    __slots__ = ("array", "device", "dtype", "is_traced", "library", "name", "shape")
    library: Library
    is_traced: bool

    def __init__(self, name: str, array: Any, first: "Argument | None" = None, may_be_traced: bool = True) -> None:
        """Later arguments of a call are checked against its `first`."""
        kind: type = type(array)
        if first is not None and kind is first.library.array_class:
            library, is_traced = first.library, first.is_traced
        else:
            library = library_of(array) or _refuse(name, array)
            is_traced = may_be_traced and library.is_tracing()
            if kind not in library.plain_classes:
                if may_be_traced and library.is_stand_in(kind):
                    is_traced = True
                else:
                    array = _unwrapped(name, array, library)
        array, self.device = library.locate(name, array, is_traced)
        dtype = library.dtype_names.get(array.dtype) or library.other_dtype_name(array.dtype)
        if dtype is None:
            raise TypeError(f"`{name}` has dtype {array.dtype}, but must have {_supported(library)}")
        self.name, self.array, self.library, self.dtype, self.is_traced = name, array, library, dtype, is_traced
        self.shape: Shape = array.shape
        if first is not None and (self.device != first.device or library is not first.library):
            _refuse_pair(first, self)

    def axis(self, given: Any) -> int:
        """The axis that an argument names, counted from the end, where it is -1."""
        count = len(self.shape)
        if not count:
            raise ValueError(f"`{self.name}` must have at least one axis")
        axis = given if type(given) is int else integer("axis", given)
        if not -count <= axis < count:
            raise ValueError(f"`axis` is {axis}, but `{self.name}` has shape {tuple(self.shape)}")
        return axis if axis < 0 else axis - count

    def converted(self, given: Any) -> "Argument":
        """With the dtype that an argument names."""
        library = self.library
        try:
            dtype = library.as_dtype(given)
            name = library.dtype_names.get(dtype) or library.other_dtype_name(dtype)
        except (TypeError, ValueError):
            name = None
        if name is None:
            raise TypeError(f"`dtype` is {given!r}, but must be {_supported(library)}")
        return self if name == self.dtype else Argument(self.name, library.converted(self.array, dtype), self)

    def flattened(self) -> "Argument":
        return self if len(self.shape) == 1 else Argument(self.name, self.array.reshape(-1), self)

    def span(self) -> tuple[int, int]:
        """The lowest address of its bytes, and the one after the highest."""
        first, size, itemsize = self.library.address(self.array), prod(self.shape), self.array.itemsize
        if size == 0 or self.library.is_flat(self.array):
            return first, first + size * itemsize
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.library.strides(self.array), strict=True)]
        return first + sum(min(r, 0) for r in reaches), first + sum(max(r, 0) for r in reaches) + itemsize


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")


def _supported(library: Library) -> str:
    times = ", datetime64, timedelta64" if library.name == "NumPy" else ""
    return f"one of {library.name}'s {', '.join(library.dtypes)}{times}"


def _refuse(name: str, array: object) -> NoReturn:
    advice = ""
    if hasattr(array, "__dlpack__"):
        advice = (
            ": pass `numpy.from_dlpack` of it if it is on the CPU, or `torch.from_dlpack` or `cupy.from_dlpack` if it "
            "is on a GPU, which copy nothing, and take the result back with its own library's `from_dlpack`"
        )
    raise TypeError(f"`{name}` must be a NumPy, PyTorch or CuPy array, not {_full_name(type(array))}{advice}")


def _unwrapped(name: str, array: Any, library: Library) -> Any:
    kind: type = type(array)
    if method := redefined_method(kind, library.array_class):
        raise TypeError(
            f"`{name}` is of class {_full_name(kind)}, which has its own `{method}`, so its items may mean more "
            f"than their bytes: {library.how_to_unwrap(array)}"
        )
    return library.plain(array)


def _refuse_pair(first: Argument, other: Argument) -> NoReturn:
    if other.device != first.device:
        here, there = ("cpu" if each.device == CPU else f"cuda:{each.device}" for each in (other, first))
        raise ValueError(f"`{other.name}` is on {here}, but `{first.name}` is on {there}")
    raise TypeError(
        f"`{other.name}` is from {other.library.name}, but `{first.name}` is from {first.library.name}: "
        "`from_dlpack` converts one with no copy"
    )


def integer(name: str, given: Any) -> int:
    # A symbol of a tracer's would be fixed to its present value.
    if type(given) is int or type(given).__name__ == "SymInt":
        number: int = given
        return number
    try:
        return operator.index(given)
    except TypeError:
        raise TypeError(f"`{name}` must be an integer, not {given!r}") from None


def flag(name: str, given: Any) -> bool:
    if given is True or given is False:
        return given
    if type(given).__name__ in ("bool", "bool_", "int") and given in (0, 1):
        return bool(given)
    raise TypeError(f"`{name}` must be True or False, not {given!r}")


def check_vectors(*arguments: Argument) -> None:
    for argument in arguments:
        if len(argument.shape) != 1:
            raise ValueError(f"`{argument.name}` must have one axis, but has shape {tuple(argument.shape)}")


def check_same_shape(first: Argument, other: Argument) -> None:
    if other.shape != first.shape:
        raise ValueError(
            f"`{other.name}` has shape {tuple(other.shape)}, but `{first.name}` has shape {tuple(first.shape)}"
        )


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


def check_integers(argument: Argument) -> None:
    if argument.dtype not in INTEGERS:
        raise TypeError(f"`{argument.name}` has dtype {argument.dtype}, but must hold integers")


def check_output(given: Any, shape: Shape, dtypes: tuple[str, ...], *inputs: Argument) -> None:
    """That a result can be written to the argument `out`, with no change to the inputs."""
    out = Argument("out", given, inputs[0])
    # That may be a copy, if the array is a lazy view.
    out.array = given
    if out.dtype not in dtypes:
        raise TypeError(f"`{out.name}` has dtype {out.dtype}, but must have {' or '.join(dtypes)}")
    if out.shape != shape:
        raise ValueError(f"`{out.name}` has shape {tuple(out.shape)}, but the result has shape {tuple(shape)}")
    if out.is_traced or any(argument.is_traced for argument in inputs):
        # There may be no addresses, and it gets a copy of the result.
        return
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
