"""PyTorch's tensors.

The dispatcher costs more than a small call does. So a call goes through it only if something there wants to see it.
Some of the questions that tell have no public form. Where a version lacks one, the answer is the slow and safe one.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import torch
from torch.autograd import forward_ad

from ._library import CPU, DTYPES, SHORTCUTS, Library
from ._native import Shortcut
from ._types import Allocate, Shape

if not hasattr(torch.Tensor, "itemsize"):
    raise RuntimeError(f"Scramjet needs PyTorch 2.1 or later, but this is {torch.__version__}")

HAS_OPERATORS = hasattr(torch.library, "register_vmap")
_STRIDED, _CONTIGUOUS = torch.strided, torch.contiguous_format
STAND_INS = ("FakeTensor", "FunctionalTensor")


def _private(name: str, otherwise: Callable[..., Any] = lambda: True) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(torch._C, name, otherwise)
    return function


is_compiling: Callable[[], bool] = getattr(torch.compiler, "is_dynamo_compiling", bool)
has_transforms = _private("_are_functorch_transforms_active")
_has_dispatch_modes = _private("_len_torch_dispatch_stack")
_has_function_modes = _private("_is_torch_function_mode_enabled")
_is_jit_tracing = _private("_is_tracing", torch.jit.is_tracing)
_current_stream = _private("_cuda_getCurrentRawStream", lambda device: torch.cuda.current_stream(device).cuda_stream)


def has_tangents() -> bool:
    return getattr(forward_ad, "_current_level", 0) >= 0


class PyTorch(Library):
    name = "PyTorch"

    def as_dtype(self, given: Any) -> Any:
        return self.dtypes.get(given, given)

    def locate(self, name: str, array: Any, is_traced: bool) -> tuple[Any, int]:
        if array.layout is not _STRIDED or array.is_nested:
            raise TypeError(f"`{name}` is a sparse or nested tensor, but must be a dense one")
        is_cuda = array.is_cuda
        if not is_cuda and not array.is_cpu:
            raise ValueError(f"`{name}` is on {array.device}, but must be on the CPU or a CUDA device")
        if not is_traced:
            _check_memory(name, array)
            if array.is_neg():
                array = array.resolve_neg()
        return array, array.get_device() if is_cuda else CPU

    def how_to_unwrap(self, array: Any) -> str:
        if isinstance(array, torch.masked.MaskedTensor):
            return "it is a masked tensor, so pass its `to_tensor(value)`"
        if type(array).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
            return "pass a plain, dense tensor of its values"
        return "pass plain numbers in one unit, such as its `as_subclass(torch.Tensor)` if it holds those"

    def is_tracing(self) -> bool:
        if not HAS_OPERATORS:
            self.check_not_recording()
            return False
        return bool(
            is_compiling() or _has_dispatch_modes() or _has_function_modes() or has_transforms() or _is_jit_tracing()
        )

    def is_stand_in(self, kind: type) -> bool:
        return HAS_OPERATORS and kind.__name__ in STAND_INS and kind.__module__.startswith("torch.")

    def check_not_recording(self) -> None:
        if torch.jit.is_tracing():
            tracer = "`torch.jit.trace`"
        elif _is_making_a_graph():
            tracer = "`make_fx` or `torch.export`"
        else:
            return
        why = "its result is no tensor" if HAS_OPERATORS else "that takes PyTorch 2.5"
        raise RuntimeError(f"{tracer} cannot record this call, since {why}: make it outside the traced function")

    def needs_gradient(self, array: Any) -> bool:
        if array.requires_grad and torch.is_grad_enabled():
            return True
        # Forward-mode differentiation goes on under `no_grad`. Inside a transform, the operator's rule sees to it.
        return has_tangents() and not has_transforms() and forward_ad.unpack_dual(array).tangent is not None

    def dispatch(self, operator: str, arrays: Sequence[Any], options: Sequence[object]) -> Any:
        if not HAS_OPERATORS:
            raise ValueError("an argument requires a gradient, which takes PyTorch 2.5: pass its `detach()`")
        from .torch import dispatch

        return dispatch(operator, arrays, options)

    current_device = staticmethod(_private("_cuda_getDevice", torch.cuda.current_device))
    using = staticmethod(torch.cuda.device)

    def gpu(self, device: int) -> tuple[Callable[[], int], Allocate]:
        return partial(_current_stream, device), _allocate

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def strides(self, array: Any) -> Shape:
        return tuple(stride * array.itemsize for stride in array.stride())

    is_contiguous = staticmethod(torch.Tensor.is_contiguous)

    def is_flat(self, array: Any) -> bool:
        # A tensor with the negative bit holds the negatives of its items.
        is_flat: bool = array.is_contiguous() and not array.is_neg() and array.data_ptr() % array.itemsize == 0
        return is_flat

    def note_written(self, array: Any) -> None:
        torch.autograd.graph.increment_version(array)

    def empty(self, like: Any, shape: Shape, dtype: Any) -> Any:
        return like.new_empty(size=shape, dtype=dtype)

    def empty_like(self, like: Any, dtype: Any) -> Any:
        return torch.empty_like(like, dtype=dtype, memory_format=_CONTIGUOUS)

    def scalar(self, like: Any, value: object) -> Any:
        return like.new_full((), value)

    def arange(self, like: Any, stop: int) -> Any:
        return torch.arange(stop, dtype=like.dtype, device=like.device)

    def after_a_zero(self, array: Any, axis: int) -> Any:
        shape = list(array.shape)
        shape[axis] = 1
        return torch.cat([array.new_zeros(shape), array], axis)

    def converted(self, array: Any, dtype: Any) -> Any:
        return array.to(dtype, memory_format=torch.contiguous_format)

    def copy(self, array: Any) -> Any:
        return array.clone(memory_format=torch.contiguous_format)

    def plain(self, array: Any) -> Any:
        return array.as_subclass(torch.Tensor)

    # Unlike `__dlpack__`, it takes a tensor that requires a gradient, and orders no streams.
    export = staticmethod(torch.utils.dlpack.to_dlpack)


def _allocate(size: int, device: int) -> tuple[object, int]:
    block = torch.empty(size, dtype=torch.uint8, device=device)
    return block, block.data_ptr()


def _check_memory(name: str, array: Any) -> None:
    size = array.numel() * array.itemsize
    if size and not array.is_contiguous():
        last = sum((n - 1) * stride for n, stride in zip(array.shape, array.stride(), strict=True))
        size = (last + 1) * array.itemsize
    try:
        storage = array.untyped_storage()
        if storage.data_ptr() and storage.nbytes() >= array.storage_offset() * array.itemsize + size:
            return
    except RuntimeError:
        # The wrappers of `torch.func` have no storage, or one with no address.
        pass
    if size:
        raise TypeError(
            f"`{name}` has no memory that holds its items, as inside `vmap`, `grad` or another transform of "
            "`torch.func`, or after its storage was freed: pass an ordinary tensor, outside any transform"
        )


def _is_making_a_graph() -> bool:
    # PyTorch's own test for this is in a module that takes long to import, and that every such tracer has imported.
    tracing = sys.modules.get("torch.fx.experimental.proxy_tensor")
    if tracing is None:
        return False
    if hasattr(tracing, "get_proxy_mode"):
        return tracing.get_proxy_mode() is not None
    # Before PyTorch 2.5 there is only a flag for the whole process.
    return bool(torch.fx._symbolic_trace.is_fx_tracing())


LIBRARY = PyTorch(torch, torch.Tensor, {name: getattr(torch, name) for name in DTYPES if hasattr(torch, name)})
LIBRARY.plain_classes += (torch.nn.Parameter,)
# It takes PyTorch 2.10.
with suppress(AttributeError, BufferError, TypeError):
    _PROBES = [_has_dispatch_modes, _has_function_modes, has_transforms, _is_jit_tracing]
    SHORTCUTS[torch.Tensor] = Shortcut(torch, _PROBES, has_tangents, _allocate)
