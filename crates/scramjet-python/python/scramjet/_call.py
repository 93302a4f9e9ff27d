"""The way between the user's arrays and `_native`."""

from typing import Any, final

from ._arguments import Argument, check_together
from ._types import Shape


@final
class Call:
    """The library, device and stream that some arguments share. That device is current inside the `with` block."""

    __slots__ = ("_guard", "device", "library", "place")

    def __init__(self, first: Argument, *others: Argument) -> None:
        for other in others:
            check_together(first, other)
        self.library, self.device = first.library, first.device

    def __enter__(self) -> "Call":
        self._guard = self.library.using(self.device)
        self._guard.__enter__()
        self.place = self.library.stream(self.device)
        return self

    def __exit__(self, *_: object) -> None:
        self._guard.__exit__(None, None, None)

    def empty(self, shape: Shape, dtype: str) -> Any:
        return self.library.empty(shape, dtype, self.device)

    def flat(self, array: Any) -> Any:
        """The array itself if its items lie one after the other, and else a copy."""
        return array if self.library.is_flat(array) else self.library.copy(array)

    def read(self, argument: Argument) -> object:
        """A capsule with the argument's items."""
        return self.library.export(self.flat(argument.array))

    def export(self, array: Any) -> object:
        """A capsule for a flat array."""
        return self.library.export(array)

    def trimmed(self, vector: Any, length: int) -> Any:
        """The start of a vector. It is copied if it would keep more than twice its own size alive."""
        return vector[:length] if 2 * length >= len(vector) else self.library.copy(vector[:length])
