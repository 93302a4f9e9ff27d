"""What differs between NumPy, PyTorch and CuPy. None of them is imported: whoever holds an array has done that."""

import sys
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from ._subclasses import redefined_method
from ._types import Shape, Stream

DTYPES = ("int32", "int64", "float32", "float64")
CPU = -1
"""The device that is no GPU. The others are numbered from 0."""


class Library(ABC):
    name: str

    def __init__(self, module: Any, array_class: type) -> None:
        self.module, self.array_class = module, array_class
        self.dtypes = {name: self.dtype(name) for name in DTYPES}
        self.dtype_names = {dtype: name for name, dtype in self.dtypes.items()}

    def dtype(self, name: str) -> Any:
        return self.module.dtype(name)

    @abstractmethod
    def device(self, name: str, array: Any) -> int:
        """Where the argument of this name is. Raises unless it is a plain array on the CPU or a CUDA device."""

    def how_to_unwrap(self, array: Any) -> str:
        """What to pass instead of an array whose subclass is refused."""
        return f"pass plain numbers in one unit, such as its `view({self.module.__name__}.ndarray)` if it holds those"

    def check_not_traced(self) -> None:
        """Raises if the library is recording its operations to run them again, which would leave out the call."""
        return

    def using(self, device: int) -> AbstractContextManager[object]:
        """Makes the device the current one."""
        return nullcontext()

    def stream(self, device: int) -> Stream | None:
        """The current stream of the current device, if that is a GPU."""
        return None

    @abstractmethod
    def address(self, array: Any) -> int:
        """Of the item whose indices are all 0."""

    def strides(self, array: Any) -> Shape:
        """In bytes."""
        return tuple(array.strides)

    def is_flat(self, array: Any) -> bool:
        """Whether the items are aligned, and lie one after the other, row by row."""
        return bool(array.flags.c_contiguous) and self.address(array) % array.itemsize == 0

    def is_writable(self, array: Any) -> bool:
        return True

    def needs_gradient(self, array: Any) -> bool:
        return False

    def note_written(self, array: Any) -> None:
        """Tells the library that an array of the user's has changed behind its back."""
        return

    def empty(self, shape: Shape, dtype: str, device: int) -> Any:
        return self.module.empty(shape, self.dtypes[dtype])

    def copy(self, array: Any) -> Any:
        """A flat copy, made on the current stream."""
        return array.copy(order="C")

    @abstractmethod
    def export(self, array: Any) -> object:
        """A DLPack capsule, for work on the current stream."""


class NumPy(Library):
    name = "NumPy"

    def device(self, name: str, array: Any) -> int:
        return CPU

    def how_to_unwrap(self, array: Any) -> str:
        if isinstance(array, self.module.ma.MaskedArray):
            return "it is a masked array, so pass its `filled()`"
        return super().how_to_unwrap(array)

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def is_flat(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous and array.flags.aligned)

    def is_writable(self, array: Any) -> bool:
        return bool(array.flags.writeable)

    def export(self, array: Any) -> object:
        # Only a versioned capsule can say that it is read-only, and only NumPy 2.1 and later make one.
        return array.__dlpack__() if array.flags.writeable else array.__dlpack__(max_version=(1, 0))


class PyTorch(Library):
    name = "PyTorch"

    def __init__(self, module: Any, array_class: type) -> None:
        if not hasattr(array_class, "itemsize"):
            raise RuntimeError(f"Scramjet needs PyTorch 2.1 or later, but this is {module.__version__}")
        super().__init__(module, array_class)

    def dtype(self, name: str) -> Any:
        return getattr(self.module, name)

    def device(self, name: str, array: Any) -> int:
        if array.layout is not self.module.strided or array.is_nested:
            raise TypeError(f"`{name}` is a sparse or nested tensor, but must be a dense one")
        if not array.is_cuda and not array.is_cpu:
            raise ValueError(f"`{name}` is on {array.device}, but must be on the CPU or a CUDA device")
        if not self._has_memory(array):
            raise TypeError(
                f"`{name}` has no memory that holds its items, as inside `vmap`, `grad` or another transform of "
                "`torch.func`, or after its storage was freed: pass an ordinary tensor, outside any transform"
            )
        return int(array.get_device()) if array.is_cuda else CPU

    def _has_memory(self, array: Any) -> bool:
        count = array.numel()
        if count == 0:
            return True
        if not array.is_contiguous():
            count = 1 + sum((n - 1) * stride for n, stride in zip(array.shape, array.stride(), strict=True))
        try:
            storage = array.untyped_storage()
            return bool(storage.data_ptr() and storage.nbytes() >= (array.storage_offset() + count) * array.itemsize)
        except RuntimeError:
            # The wrappers of `torch.func` have no storage, or one with no address.
            return False

    def how_to_unwrap(self, array: Any) -> str:
        if isinstance(array, self.module.masked.MaskedTensor):
            return "it is a masked tensor, so pass its `to_tensor(value)`"
        if type(array).__torch_dispatch__ is not self.array_class.__torch_dispatch__:  # type: ignore[attr-defined]
            return "pass a plain, dense tensor of its values, outside `torch.export` and any other tracing"
        return "pass plain numbers in one unit, such as its `as_subclass(torch.Tensor)` if it holds those"

    def check_not_traced(self) -> None:
        torch = self.module
        if torch.jit.is_tracing():
            tracer = "`torch.jit.trace`"
        elif self._is_making_a_graph():
            tracer = "`make_fx` or `torch.export`"
        else:
            return
        raise RuntimeError(
            f"{tracer} cannot record a call to Scramjet, so its graph would give wrong results: make the call outside "
            "the traced function, or wrap it in a `torch.library.custom_op`"
        )

    def _is_making_a_graph(self) -> bool:
        # PyTorch's own test for this is in a module that takes long to import, and that every such tracer has imported.
        tracing = sys.modules.get("torch.fx.experimental.proxy_tensor")
        if tracing is None:
            return False
        if hasattr(tracing, "get_proxy_mode"):
            return tracing.get_proxy_mode() is not None
        # Before PyTorch 2.5 there is only a flag for the whole process.
        return bool(self.module.fx._symbolic_trace.is_fx_tracing())

    def using(self, device: int) -> AbstractContextManager[object]:
        return nullcontext() if device == CPU else self.module.cuda.device(device)

    def stream(self, device: int) -> Stream | None:
        def allocate(size: int) -> tuple[object, int]:
            block = self.module.empty(size, dtype=self.module.uint8, device=device)
            return block, block.data_ptr()

        return None if device == CPU else (device, self.module.cuda.current_stream(device).cuda_stream, allocate)

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def strides(self, array: Any) -> Shape:
        return tuple(stride * array.itemsize for stride in array.stride())

    def is_flat(self, array: Any) -> bool:
        # A tensor with the negative bit holds the negatives of its items.
        return bool(array.is_contiguous() and not array.is_neg() and array.data_ptr() % array.itemsize == 0)

    def needs_gradient(self, array: Any) -> bool:
        if array.requires_grad and self.module.is_grad_enabled():
            return True
        # Forward-mode differentiation goes on under `no_grad`.
        return self.module.autograd.forward_ad.unpack_dual(array).tangent is not None

    def note_written(self, array: Any) -> None:
        self.module.autograd.graph.increment_version(array)

    def empty(self, shape: Shape, dtype: str, device: int) -> Any:
        return self.module.empty(shape, dtype=self.dtypes[dtype], device="cpu" if device == CPU else device)

    def copy(self, array: Any) -> Any:
        return array.detach().clone(memory_format=self.module.contiguous_format)

    def export(self, array: Any) -> object:
        # The arguments were checked, but a mode can put a stand-in in the place of a result or a copy.
        kind: type = type(array)
        try:
            is_real = not redefined_method(kind, self.array_class) and (array.data_ptr() or not array.numel())
        except RuntimeError:
            is_real = False
        if not is_real:
            raise RuntimeError(
                "new tensors have no memory here, as under `FakeTensorMode` or a transform of `torch.func`: make the "
                "call outside that mode or transform"
            )
        # Unlike `__dlpack__`, it takes a tensor that requires a gradient, and orders no streams.
        return self.module.utils.dlpack.to_dlpack(array)


class CuPy(Library):
    name = "CuPy"

    def device(self, name: str, array: Any) -> int:
        return int(array.data.device_id)

    def using(self, device: int) -> AbstractContextManager[object]:
        guard: AbstractContextManager[object] = self.module.cuda.Device(device)
        return guard

    def stream(self, device: int) -> Stream:
        def allocate(size: int) -> tuple[object, int]:
            block = self.module.cuda.alloc(size)
            return block, block.ptr

        return device, self.module.cuda.get_current_stream().ptr, allocate

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def export(self, array: Any) -> object:
        # -1 orders no streams.
        return array.__dlpack__(stream=-1)


@cache
def library_of(kind: type) -> Library | None:
    """The library whose arrays are of this class."""
    for name, array_class, library in (
        ("numpy", "ndarray", NumPy),
        ("torch", "Tensor", PyTorch),
        ("cupy", "ndarray", CuPy),
    ):
        module = sys.modules.get(name)
        if issubclass(kind, getattr(module, array_class, ())):
            return _adapter(library, module, getattr(module, array_class))
    return None


@cache
def _adapter(library: type[Library], module: object, array_class: type) -> Library:
    return library(module, array_class)
