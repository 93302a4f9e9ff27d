"""Names for annotations."""

from collections.abc import Callable
from typing import Any, Literal, Protocol, TypeAlias, TypeVar


class SupportsDLPack(Protocol):
    """What the arrays of the three libraries have in common."""

    def __dlpack_device__(self) -> Any: ...


Array = TypeVar("Array", bound=SupportsDLPack)
Keys = TypeVar("Keys", bound=SupportsDLPack)
Values = TypeVar("Values", bound=SupportsDLPack)

Operator: TypeAlias = Literal["sum", "min", "max"]
Side: TypeAlias = Literal["left", "right"]
Shape: TypeAlias = tuple[int, ...]

Allocate: TypeAlias = Callable[[int, int], tuple[object, int]]
"""From a number of bytes and a GPU to an owner of such memory, for the current stream, and its address."""
