"""NumPy's arrays."""

from typing import Any

import numpy

from ._library import CPU, DTYPES, Library


class NumPy(Library):
    name = "NumPy"

    def other_dtype_name(self, dtype: Any) -> str | None:
        return str(dtype) if dtype.kind in "mM" and dtype.isnative else None

    def locate(self, name: str, array: Any, is_traced: bool) -> tuple[Any, int]:
        return array, CPU

    def how_to_unwrap(self, array: Any) -> str:
        if isinstance(array, numpy.ma.MaskedArray):
            return "it is a masked array, so pass its `filled()`"
        return super().how_to_unwrap(array)

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def is_flat(self, array: Any) -> bool:
        flags = array.flags
        return bool(flags.c_contiguous and flags.aligned)

    def is_writable(self, array: Any) -> bool:
        return bool(array.flags.writeable)

    def plain(self, array: Any) -> Any:
        return array.view(numpy.ndarray)

    def export(self, array: Any) -> object:
        if array.dtype.kind in "mM":
            return (self.export(array.view(numpy.int64)),)
        # Only a versioned capsule can say that it is read-only, and only NumPy 2.1 and later make one.
        return array.__dlpack__() if array.flags.writeable else array.__dlpack__(max_version=(1, 0))


LIBRARY = NumPy(numpy, numpy.ndarray, {name: numpy.dtype(name) for name in DTYPES if name != "bfloat16"})
