"""The derivatives of the operators. Each rule has the static methods of a `torch.autograd.Function`."""

from typing import Any

import torch


class Moved:
    """For a sort or a top-k, whose result `i` has items of its argument `i`, at the same positions in each."""

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        arrays = [each for each in inputs if isinstance(each, torch.Tensor)]
        gives_positions = isinstance(output, tuple) and len(output) > len(arrays)
        positions = output[-1] if gives_positions else torch.ops.scramjet.argsort(arrays[0].detach(), inputs[-1])
        ctx.shape, ctx.arrays, ctx.options = arrays[0].shape, len(arrays), len(inputs) - len(arrays)
        ctx.results = len(output) if isinstance(output, tuple) else 1
        ctx.save_for_backward(positions)
        ctx.save_for_forward(positions)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> tuple[Any, ...]:
        (positions,) = ctx.saved_tensors
        moved_back = [
            each.new_zeros(ctx.shape).scatter(-1, positions, each) if is_needed else None
            for each, is_needed in zip(gradients[: ctx.arrays], ctx.needs_input_grad, strict=False)
        ]
        return *moved_back, *[None] * ctx.options

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Any:
        (positions,) = ctx.saved_tensors
        moved = [
            each.gather(-1, positions) if each is not None and each.is_floating_point() else None
            for each in tangents[: ctx.arrays]
        ]
        return moved[0] if ctx.results == 1 else (*moved, *[None] * (ctx.results - ctx.arrays))


class Summed:
    """For a running sum."""

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        ctx.op = inputs[1]

    @staticmethod
    def backward(ctx: Any, gradient: Any) -> tuple[Any, None]:
        return Summed.jvp(ctx, gradient.flip(-1), None).flip(-1), None

    @staticmethod
    def jvp(ctx: Any, tangent: Any, _: None) -> Any:
        # A higher derivative may need the rule again.
        from .torch import dispatch

        return dispatch("inclusive_scan", [tangent], ["sum"]) if ctx.op == "sum" else Refused.backward(ctx)


class Refused:
    """For the others. The package's functions refuse before they get here, unless a transform hides the gradient."""

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        return

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        raise RuntimeError("of Scramjet's operators, only sorts, `top_k` and running sums have gradients")

    jvp = backward


RULES = {"sort": Moved, "sort_with_positions": Moved, "sort_by_key": Moved, "top_k": Moved, "inclusive_scan": Summed}


def function_for(name: str, operator: Any) -> Any:
    """The operator with its rule, as a `torch.autograd.Function`."""
    methods = {"forward": staticmethod(lambda *values: operator(*values)), "generate_vmap_rule": True}
    return type(f"scramjet_{name}", (RULES.get(name, Refused), torch.autograd.Function), methods)
