"""CuPy's arrays."""

from collections.abc import Callable
from typing import Any

import cupy

from ._library import DTYPES, Library
from ._types import Allocate


class CuPy(Library):
    name = "CuPy"

    def locate(self, name: str, array: Any, is_traced: bool) -> tuple[Any, int]:
        return array, array.data.device_id

    current_device = staticmethod(cupy.cuda.runtime.getDevice)
    using = staticmethod(cupy.cuda.Device)

    def gpu(self, device: int) -> tuple[Callable[[], int], Allocate]:
        def allocate(size: int, _: int) -> tuple[object, int]:
            block = cupy.cuda.alloc(size)
            return block, block.ptr

        return lambda: cupy.cuda.get_current_stream().ptr, allocate

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def plain(self, array: Any) -> Any:
        return array.view(type=cupy.ndarray)

    def export(self, array: Any) -> object:
        # -1 orders no streams.
        return array.__dlpack__(stream=-1)


LIBRARY = CuPy(cupy, cupy.ndarray, {name: cupy.dtype(name) for name in DTYPES if name != "bfloat16"})
