"""The way from checked arguments to an operator, and from that to `_native`."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from ._arguments import Argument
from ._library import CPU, Library
from ._types import Shape

Arrays: TypeAlias = tuple[Any, ...]


class Call:
    """What an operator does with the arrays of one library and device."""

    def __init__(self, library: Library, device: int) -> None:
        self.library, self.device = library, device
        self.empty, self.empty_like, self._export = library.empty, library.empty_like, library.export
        self.int64, self.bool = library.dtypes["int64"], library.dtypes["bool"]
        self._gpu = None if device == CPU else library.gpu(device)

    def fill(self, function: Callable[..., None], inputs: Arrays, outputs: Arrays, *options: object) -> None:
        """Calls a native function, unless its outputs are empty."""
        if 0 not in outputs[0].shape:
            self.count(function, inputs, outputs, *options)

    def count(self, function: Callable[..., Any], inputs: Arrays, outputs: Arrays, *options: object) -> Any:
        """Calls a native function, for its result. The outputs are flat."""
        place = self._gpu and (self.device, self._gpu[0](), self._gpu[1])
        try:
            return function(place, *map(self._export, inputs + outputs), *options)
        except BufferError:
            if all(map(self.library.is_flat, inputs)):
                raise
        flat = tuple(array if self.library.is_flat(array) else self.library.copy(array) for array in inputs)
        return function(place, *map(self._export, flat + outputs), *options)

    def trimmed(self, vector: Any, length: int) -> Any:
        """The start of a vector. It is copied if it would keep more than twice its own size alive."""
        return vector[:length] if 2 * length >= len(vector) else self.library.copy(vector[:length])

    def repeats_one_row(self, array: Any) -> bool:
        """Whether it is one row, broadcast to several."""
        if self.library.is_contiguous(array) or 0 in array.shape:
            return False
        leading: Shape = array.shape[:-1]
        steps = zip(leading, self.library.strides(array)[:-1], strict=True)
        return any(n > 1 for n in leading) and all(n == 1 or stride == 0 for n, stride in steps)


call_on: Callable[[Library, int], Call] = cache(Call)


def run(
    operator: Callable[..., Any],
    arguments: Sequence[Argument],
    *options: object,
    axis: int = -1,
    out: Any = None,
    has_gradient: bool = False,
) -> Any:
    """Runs an operator on the rows along an axis. If there is an `out`, which has been checked, it gets the result."""
    first, arrays, is_seen = arguments[0], [], False
    library, device = first.library, first.device
    for argument in arguments:
        arrays.append(argument.array if axis == -1 else argument.array.swapaxes(axis, -1))
        is_seen = is_seen or argument.is_traced or (has_gradient and library.needs_gradient(argument.array))

    if is_seen:
        result = library.dispatch(operator.__name__, arrays, options)
    elif device != CPU and library.current_device() != device:
        with library.using(device):
            return run(operator, arguments, *options, axis=axis, out=out)
    elif out is not None and axis == -1 and _can_be_filled(library, out):
        operator(call_on(library, device), *arrays, *options, out)
        library.note_written(out)
        return out
    else:
        result = operator(call_on(library, device), *arrays, *options)

    if out is not None:
        out[...] = result if axis == -1 else result.swapaxes(axis, -1)
        return out
    if axis == -1:
        return result
    if isinstance(result, tuple):
        return tuple(library.copy(each.swapaxes(axis, -1)) for each in result)
    return library.copy(result.swapaxes(axis, -1))


def _can_be_filled(library: Library, out: Any) -> bool:
    return not library.is_stand_in(type(out)) and library.is_flat(out) and not library.needs_gradient(out)
