"""What differs between NumPy, PyTorch and CuPy. Each has a module, which is imported with the first array of its own."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from typing import Any

from ._native import Shortcut
from ._types import Allocate, Shape

INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
DTYPES = ("bool", *INTEGERS, "float16", "bfloat16", "float32", "float64")
CPU = -1
"""The device that is no GPU. The others are numbered from 0."""
SHORTCUTS: dict[type, Shortcut] = {}
"""By the class of the arrays that each takes."""


class Library(ABC):
    name: str

    def __init__(self, module: Any, array_class: type, dtypes: dict[str, Any]) -> None:
        self.module, self.array_class, self.dtypes = module, array_class, dtypes
        self.dtype_names = {dtype: name for name, dtype in dtypes.items()}
        self.plain_classes: tuple[type, ...] = (array_class,)

    def other_dtype_name(self, dtype: Any) -> str | None:
        """The name of a dtype that is supported, though it is not among `dtypes`."""
        return None

    def as_dtype(self, given: Any) -> Any:
        """The dtype that an argument stands for. It may raise `TypeError` or `ValueError`."""
        return self.module.dtype(given)

    @abstractmethod
    def locate(self, name: str, array: Any, is_traced: bool) -> tuple[Any, int]:
        """The argument of this name as an array whose bytes are its items, and its device.

        Raises unless it is a plain array on the CPU or a CUDA device.
        """

    def how_to_unwrap(self, array: Any) -> str:
        """What to pass instead of an array whose subclass is refused."""
        return f"pass plain numbers in one unit, such as its `view({self.module.__name__}.ndarray)` if it holds those"

    def is_tracing(self) -> bool:
        """Whether the library wants to see each operation, so that a call must go through `dispatch`."""
        return False

    def is_stand_in(self, kind: type) -> bool:
        """Whether arrays of this subclass are what a tracer passes for plain ones."""
        return False

    def check_not_recording(self) -> None:
        """Raises if the library is recording its operations to run them again, which would leave out the call."""
        return

    def needs_gradient(self, array: Any) -> bool:
        return False

    def dispatch(self, operator: str, arrays: Sequence[Any], options: Sequence[object]) -> Any:
        """Runs an operator as one of the library's own. Only a library that traces or has gradients needs it."""
        raise NotImplementedError

    def current_device(self) -> int:
        """The GPU that is current."""
        raise NotImplementedError

    def using(self, device: int) -> AbstractContextManager[object]:
        """Makes a GPU the current one."""
        raise NotImplementedError

    def gpu(self, device: int) -> tuple[Callable[[], int], Allocate]:
        """For the current device: a function that gives its current `CUstream`, and its allocator."""
        raise NotImplementedError

    @abstractmethod
    def address(self, array: Any) -> int:
        """Of the item whose indices are all 0."""

    def strides(self, array: Any) -> Shape:
        """In bytes."""
        return tuple(array.strides)

    def is_contiguous(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    def is_flat(self, array: Any) -> bool:
        """Whether the items are aligned, and lie one after the other, row by row."""
        return self.is_contiguous(array) and self.address(array) % array.itemsize == 0

    def is_writable(self, array: Any) -> bool:
        return True

    def note_written(self, array: Any) -> None:
        """Tells the library that an array of the user's has changed behind its back."""
        return

    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        """A flat array on the device of `like`."""
        return self.module.empty(shape, dtype)

    def empty_like(self, like: Any, dtype: Any) -> Any:
        """The same with its shape too."""
        return self.module.empty(like.shape, dtype)

    def scalar(self, like: Any, value: object) -> Any:
        """An array with no axes, and the dtype and the device of `like`."""
        return self.module.full((), value, like.dtype)

    def arange(self, like: Any, stop: int) -> Any:
        return self.module.arange(stop, dtype=like.dtype)

    def after_a_zero(self, array: Any, axis: int) -> Any:
        """The array with a 0 before each of its rows along the axis."""
        shape = list(array.shape)
        shape[axis] = 1
        return self.module.concatenate([self.module.zeros(shape, array.dtype), array], axis)

    def converted(self, array: Any, dtype: Any) -> Any:
        return array.astype(dtype, order="C")

    def copy(self, array: Any) -> Any:
        """A flat copy, made on the current stream."""
        return array.copy(order="C")

    def plain(self, array: Any) -> Any:
        """The array as one of the library's plain class, whose views have the shapes that they are asked for."""
        return array

    @abstractmethod
    def export(self, array: Any) -> object:
        """A DLPack capsule, for work on the current stream."""


def library_of(array: object) -> Library | None:
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor) and getattr(torch.compiler, "is_dynamo_compiling", bool)():
        # `torch.compile` follows this code. It carries out an import, but would copy a cache into its guards.
        from ._pytorch import LIBRARY

        return LIBRARY
    kind: type = type(array)
    return _library_of_class(kind)


def shortcut_for(array: object) -> "Shortcut | None":
    compiler = getattr(sys.modules.get("torch"), "compiler", None)
    return None if getattr(compiler, "is_dynamo_compiling", bool)() else SHORTCUTS.get(type(array))


@cache
def _library_of_class(kind: type) -> Library | None:
    for module, array_class, adapter in (
        ("numpy", "ndarray", "._numpy"),
        ("torch", "Tensor", "._pytorch"),
        ("cupy", "ndarray", "._cupy"),
    ):
        if issubclass(kind, getattr(sys.modules.get(module), array_class, ())):
            library: Library = import_module(adapter, __package__).LIBRARY
            return library
    return None
