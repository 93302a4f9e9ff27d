"""Registers Scramjet's operators with PyTorch, as `torch.ops.scramjet`. It takes PyTorch 2.5.

A call imports this when it is first traced or differentiated. Import it yourself before you load an exported program.
"""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import signature
from math import prod
from typing import Any

import torch

from . import _operators, _pytorch_gradients
from ._arguments import Argument, check_same_dtype, check_same_shape, check_vectors
from ._call import Arrays, Call, run
from ._library import CPU
from ._pytorch import LIBRARY, has_tangents, has_transforms, is_compiling

__all__: list[str] = []

_PAIR = "(Tensor, Tensor)"
_OF_ROWS = {
    "sort": "(Tensor array, bool descending) -> Tensor",
    "argsort": "(Tensor array, bool descending) -> Tensor",
    "sort_with_positions": f"(Tensor array, bool descending) -> {_PAIR}",
    "sort_by_key": f"(Tensor keys, Tensor values, bool descending) -> {_PAIR}",
    "top_k": f"(Tensor array, SymInt k, bool largest) -> {_PAIR}",
    "inclusive_scan": "(Tensor array, str op) -> Tensor",
}
_SCHEMAS = _OF_ROWS | {
    "searchsorted": "(Tensor sorted, Tensor needles, bool right) -> Tensor",
    "isin": "(Tensor array, Tensor candidates, bool invert) -> Tensor",
    "merge": "(Tensor left, Tensor right) -> Tensor",
    "set_operation": "(Tensor left, Tensor right, str name) -> Tensor",
    "filter_unkept": f"(Tensor keys, Tensor old, Tensor new) -> {_PAIR}",
    "unique_by_key": f"(Tensor keys, Tensor values) -> {_PAIR}",
    "reduce_by_key": f"(Tensor keys, Tensor values, str op) -> {_PAIR}",
    "group_by": f"(Tensor keys, Tensor values, str op) -> {_PAIR}",
    "segment_reduce": "(Tensor array, Tensor offsets, str op, bool checks) -> Tensor",
    "unique": "(Tensor array, bool equal_nan, bool with_indices, bool with_inverse, bool with_counts)"
    " -> (Tensor, Tensor, Tensor, Tensor)",
    "bincount": "(Tensor array, SymInt bins, bool grows) -> Tensor",
    "weighted_bincount": "(Tensor array, Tensor weights, SymInt bins, bool grows) -> Tensor",
    "join": f"(Tensor left, Tensor right, bool keeps_unmatched) -> {_PAIR}",
}
_OF_POSITIONS = ("argsort", "searchsorted", "isin", "bincount", "join")
_COMPARED = [("sorted", "needles"), ("array", "candidates"), ("left", "right"), ("old", "new")]
_PAIRED = [("keys", "values"), ("keys", "new"), ("array", "weights")]


def dispatch(name: str, arrays: Sequence[Any], options: Sequence[object]) -> Any:
    """Runs an operator through PyTorch's dispatcher."""
    if name in _OF_POSITIONS:
        arrays = [array.detach() for array in arrays]
    elif has_transforms() or has_tangents():
        if not is_compiling():
            return _with_whole_rule(name, arrays, options)
        from ._pytorch_compile import with_whole_rule

        return with_whole_rule(name, arrays, options)
    return getattr(torch.ops.scramjet, name).default(*arrays, *options)


def _with_whole_rule(name: str, arrays: Sequence[Any], options: Sequence[object]) -> Any:
    """An operator's own rule is only for backward mode, and only outside `torch.func`."""
    function = getattr(torch.ops.scramjet, name).default if _is_functionalizing() else _FUNCTIONS[name].apply
    return function(*arrays, *options)


def _is_functionalizing() -> bool:
    """That transform takes no `torch.autograd.Function`."""
    return any(level.key().name == "Functionalize" for level in torch._C._functorch.get_interpreter_stack() or ())


class _ShapesOnly(Call):
    """Makes results, and leaves them unfilled."""

    def fill(self, function: Callable[..., None], inputs: Arrays, outputs: Arrays, *options: object) -> None:
        return

    def count(self, function: Callable[..., Any], inputs: Arrays, outputs: Arrays, *options: object) -> Any:
        return torch.library.get_ctx().new_dynamic_size()

    def trimmed(self, vector: Any, length: int) -> Any:
        return vector.new_empty((length,))

    def repeats_one_row(self, array: Any) -> bool:
        return False


def _run(name: str, parameters: list[str], *values: Any) -> Any:
    """The kernel of an operator. Anyone can call that, so it checks what `_native` would take on trust."""
    tensors: dict[str, Argument] = {}
    first = None
    for parameter, value in zip(parameters, values, strict=False):
        if isinstance(value, torch.Tensor):
            tensors[parameter] = Argument(parameter, value, first, may_be_traced=False)
            first = first or tensors[parameter]
    assert first is not None
    for pairs, check in (_COMPARED, check_same_dtype), (_PAIRED, check_same_shape):
        for a, b in pairs:
            if a in tensors and b in tensors:
                check(tensors[a], tensors[b])
    if name in _OF_ROWS:
        first.axis(-1)
    elif name != "searchsorted":
        check_vectors(*(each for each in tensors.values() if name != "isin" or each is not first))
    return run(getattr(_operators, name), list(tensors.values()), *values[len(tensors) :])


def _with_batch(value: Any, axis: int | None, size: int) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    return value.expand(size, *value.shape) if axis is None else value.movedim(axis, 0)


def _batch_of_rows(operator: Any, info: Any, axes: Sequence[int | None], *values: Any) -> tuple[Any, int]:
    batched = [_with_batch(value, axis, info.batch_size) for value, axis in zip(values, axes, strict=True)]
    if batched[0].ndim < 2:
        raise ValueError("the first argument must have at least one axis")
    return operator(*batched), 0


def _batch_of_searches(operator: Any, info: Any, axes: Sequence[int | None], *values: Any) -> tuple[Any, int]:
    size = info.batch_size
    rows, needles, is_right = (_with_batch(value, axis, size) for value, axis in zip(values, axes, strict=True))
    if axes[0] is None and rows.ndim == 2:
        return operator(values[0], needles, is_right), 0
    shape = _operators.search_shape(rows.shape[1:], needles.shape[1:])
    if rows.ndim == 2:
        return operator(rows, needles.reshape(size, prod(shape)), is_right).reshape(size, *shape), 0
    rows, needles = (
        each.reshape(size, prod(each.shape[1:-1]), each.shape[-1]).expand(size, prod(shape[:-1]), -1)
        for each in (rows, needles)
    )
    return operator(rows, needles, is_right).reshape(size, *shape), 0


def _one_by_one(operator: Any, info: Any, axes: Sequence[int | None], *values: Any) -> tuple[Any, int]:
    def member(i: int) -> Any:
        return operator(
            *(each if axis is None else each.select(axis, i) for each, axis in zip(values, axes, strict=True))
        )

    def stacked(members: Sequence[Any]) -> Any:
        if any(each.shape != members[0].shape for each in members):
            raise ValueError(f"`vmap` needs results of one length, but those of {operator} depend on the data")
        return torch.stack(members)

    results = [member(i) for i in range(info.batch_size)]
    if not results:
        raise ValueError(f"`vmap` of {operator} needs a batch that is not empty")
    return tuple(map(stacked, zip(*results, strict=True))) if isinstance(results[0], tuple) else stacked(results), 0


def _register(name: str, schema: str) -> None:
    implementation, full_name = getattr(_operators, name), f"scramjet::{name}"
    _NAMESPACE.define(name + schema, tags=[torch.Tag.pt2_compliant_tag])
    operator = getattr(torch.ops.scramjet, name).default
    for device in "CPU", "CUDA":
        _NAMESPACE.impl(name, partial(_run, name, list(signature(implementation).parameters)[1:]), device)
    torch.library.register_fake(full_name, partial(implementation, _ShapesOnly(LIBRARY, CPU)), lib=_NAMESPACE)
    batch = _batch_of_rows if name in _OF_ROWS else _batch_of_searches if name == "searchsorted" else _one_by_one
    torch.library.register_vmap(full_name, partial(batch, operator), lib=_NAMESPACE)
    rule = _FUNCTIONS[name] = _pytorch_gradients.function_for(name, operator)
    torch.library.register_autograd(full_name, rule.backward, setup_context=rule.setup_context, lib=_NAMESPACE)


_NAMESPACE = torch.library.Library("scramjet", "DEF")
_FUNCTIONS: dict[str, Any] = {}
for _name, _schema in _SCHEMAS.items():
    _register(_name, _schema)
