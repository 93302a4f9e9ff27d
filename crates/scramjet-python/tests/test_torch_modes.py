"""PyTorch's tracers, transforms and special tensors each give the right result, or raise."""

import importlib
import subprocess
import sys

import pytest
import scramjet

pytestmark = [
    pytest.mark.parametrize("on", ["torch_cpu", "torch_cuda"], indirect=True),
    pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning", "ignore::UserWarning"),
    pytest.mark.filterwarnings("ignore:Converting a tensor to a Python"),
]

# Calls on a vector of floats, whose results have lengths that follow from its own.
STEADY = {
    "sort": scramjet.sort,
    "descending": lambda x: scramjet.sort(x.expand(2, -1), axis=0, descending=True) * 1,
    "positions": lambda x: x[scramjet.argsort(x)],
    "both": lambda x: sum(scramjet.sort_with_positions(x)),
    "by_key": lambda x: sum(scramjet.sort_by_key(x, x * x)),
    "top_k": lambda x: sum(scramjet.top_k(x.expand(2, -1), 2)),
    "scan": lambda x: scramjet.inclusive_scan(x, dtype="float64"),
    "cumulative_sum": lambda x: scramjet.cumulative_sum(x, include_initial=True),
    "out": lambda x: scramjet.sort(x, out=x.new_empty(x.shape)),
    "search": lambda x: scramjet.searchsorted(scramjet.sort(x), x, "right"),
    "search_rows": lambda x: scramjet.searchsorted(scramjet.sort(x).expand(2, -1), x),
    "scalar": lambda x: scramjet.searchsorted(scramjet.sort(x), 2.5),
    "isin": lambda x: scramjet.isin(x, x[1:]),
    "merge": lambda x: scramjet.merge(scramjet.sort(x), scramjet.sort(-x)),
    "segments": lambda x: scramjet.segment_reduce(x, (x > 1e9).long().cumsum(0) + (x < 1e9).cumsum(0), "max"),
    "bins": lambda x: scramjet.bincount(x.int(), length=50) + scramjet.bincount(x.int(), x, length=50),
}
CALLS = STEADY | {
    "unique": lambda x: scramjet.unique(x),
    "unique_all": lambda x: scramjet.unique_all(x).inverse_indices,
    "unique_counts": lambda x: scramjet.unique(x, return_counts=True)[1],
    "unique_by_key": lambda x: scramjet.unique_by_key(x, x)[1],
    "reduce_by_key": lambda x: scramjet.reduce_by_key(x, x)[1],
    "group_by": lambda x: scramjet.group_by(x, x)[1],
    "set_operation": lambda x: scramjet.set_intersection(scramjet.sort(x), scramjet.sort(x[1:])),
    "filter_unkept": lambda x: scramjet.filter_unkept(x, x[:1], x)[0],
    "bincount": lambda x: scramjet.bincount(x.int(), minlength=9),
    "weights": lambda x: scramjet.bincount(x.int(), x),
    "join": lambda x: scramjet.join(x, x[1:], how="left")[1],
}
DIFFERENTIABLE = ["sort", "descending", "both", "by_key", "top_k", "scan", "cumulative_sum"]
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def make_fx(function, **options):
    return importlib.import_module("torch.fx.experimental.proxy_tensor").make_fx(function, **options)


def fake_mode():
    return importlib.import_module("torch._subclasses").FakeTensorMode(allow_non_fake_inputs=True)


def module_of(torch, function):
    return type("Model", (torch.nn.Module,), {"forward": lambda _, x: function(x)})()


def examples(on):
    return on.array([3.0, 1.0, 2.0, 7.0]), on.array([40.0, 40.0, 5.0, 6.0]), on.array([9.0, 8.0, 8.0, 1.0, 0.0, 9.0])


@every_call
def test_tracers_record_the_call(on, call):
    torch, (example, items, _) = on.torch, examples(on)
    for traced in (
        torch.jit.trace(call, example),
        make_fx(lambda x: call(x))(example),
        make_fx(lambda x: call(x), pre_dispatch=True)(example),
        make_fx(lambda x: call(x), tracing_mode="symbolic")(example),
    ):
        assert torch.equal(traced(items), call(items))


@every_call
@pytest.mark.parametrize("strict", [False, True])
def test_export_with_a_length_that_varies(on, call, strict):
    torch, (example, *others) = on.torch, examples(on)
    shapes = [{0: torch.export.Dim.DYNAMIC}]
    program = torch.export.export(module_of(torch, call), (example,), dynamic_shapes=shapes, strict=strict)
    assert "scramjet" in str(program.graph)
    for items in others:
        assert torch.equal(program.module()(items), call(items))


@every_call
def test_compile_makes_a_whole_graph(on, call):
    on.torch.compiler.reset()
    compiled = on.torch.compile(lambda x: call(x * 2) + 1, backend="aot_eager", fullgraph=True)
    for items in examples(on):
        assert on.torch.equal(compiled(items), call(items * 2) + 1)


def test_the_first_call_of_a_process_can_be_compiled(on):
    program = f"""if True:
        import scramjet, torch
        def best(x):
            return scramjet.cumulative_sum(scramjet.top_k(x.T * 2, 2)[0], axis=1)
        items = torch.tensor([[3.0], [1.0], [2.0]], device="{on.device}", requires_grad=True)
        sums = torch.compile(best, fullgraph=True, backend="{"inductor" if on.device == "cuda" else "aot_eager"}")(items)
        sums.sum().backward()
        assert sums.tolist() == [[6, 10]] and items.grad.tolist() == [[4], [0], [2]]
    """
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("call", STEADY.values(), ids=STEADY)
def test_vmap(on, call):
    torch = on.torch
    batch = torch.stack(examples(on)[:2])
    assert torch.equal(torch.vmap(call, in_dims=1)(batch.T), torch.stack([call(row) for row in batch]))


def test_vmap_over_some_arguments(on):
    torch, rows, needles = on.torch, on.array([[[1, 3], [2, 8]], [[0, 0], [4, 9]]]), on.array([[[3], [8]], [[0], [5]]])
    for function in scramjet.searchsorted, lambda a, b: scramjet.sort_by_key(a, b + a)[1]:
        for a, b in (rows, needles), (rows[:, 0], needles[:, 0]):
            assert torch.equal(torch.vmap(function, (0, None))(a, b[0]), torch.stack([function(x, b[0]) for x in a]))
            assert torch.equal(torch.vmap(function, (None, 0))(a[0], b), torch.stack([function(a[0], x) for x in b]))
    with pytest.raises(ValueError, match="results of one length"):
        torch.vmap(scramjet.unique)(rows)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_gradients(on, name):
    torch, call = on.torch, CALLS[name]
    items = examples(on)[0].requires_grad_()
    checks = {"check_forward_ad": True, "check_batched_forward_grad": False, "nondet_tol": 1e-12}
    assert torch.autograd.gradcheck(call, items, **checks) and torch.autograd.gradgradcheck(call, items)
    jacobian = torch.autograd.functional.jacobian(call, items)
    for transform in torch.func.jacrev, torch.func.jacfwd:
        assert torch.equal(transform(call)(items), jacobian)

    def loss(x):
        return call(x).square().sum()

    assert torch.equal(torch.func.hessian(loss)(items), torch.autograd.functional.hessian(loss, items))
    torch.compiler.reset()
    compiled = torch.compile(loss, backend="aot_eager", fullgraph=True)
    assert torch.equal(*(torch.autograd.grad(each(items), items)[0] for each in (compiled, loss)))


@pytest.mark.parametrize("name", ["sort", "top_k", "scan"])
def test_transforms_inside_compile(on, name):
    torch, call, (items, tangent, _) = on.torch, CALLS[name], examples(on)
    forward_ad = torch.autograd.forward_ad

    def dual(x):
        with forward_ad.dual_level():
            return forward_ad.unpack_dual(call(forward_ad.make_dual(x, tangent))).tangent

    for transformed in (
        torch.func.grad(lambda x: call(x).square().sum()),
        lambda x: torch.func.jvp(call, (x,), (tangent,))[1],
        lambda x: torch.vmap(call)(x[None]),
        dual,
    ):
        torch.compiler.reset()
        assert torch.equal(torch.compile(transformed, backend="aot_eager", fullgraph=True)(items), transformed(items))


def test_vmap_hides_no_gradient(on):
    func, rows = on.torch.func, on.array([[3.0, 1.0], [2.0, 4.0]])
    weights = on.array([1.0, 10.0])
    assert func.grad(lambda x: (func.vmap(scramjet.sort)(x) * weights).sum())(rows).tolist() == [[10, 1], [1, 10]]
    assert func.vmap(func.grad(lambda x: scramjet.sort(x) @ weights))(rows).tolist() == [[10, 1], [1, 10]]
    assert func.jvp(func.vmap(scramjet.sort), (rows,), (-rows,))[1].tolist() == [[-1, -3], [-2, -4]]
    for refused in lambda x: scramjet.merge(x[:1], x[1:]), lambda x: scramjet.inclusive_scan(x, "max"):
        for transform in func.jacrev, func.jacfwd:
            with pytest.raises((ValueError, RuntimeError), match="gradient"):
                transform(func.vmap(refused))(rows)


def test_opcheck(on):
    importlib.import_module("scramjet.torch")
    torch, floats, integers = on.torch, on.array([1.0, 2.0, 2.0, 5.0]), on.array([0, 1, 1, 3])

    def rows():
        return on.array([[3.0, 1.0, 2.0], [0.0, 9.0, 4.0]]).T.requires_grad_()

    samples = {
        "sort": (rows(), True),
        "argsort": (rows(), False),
        "sort_with_positions": (rows(), False),
        "sort_by_key": (rows(), rows(), False),
        "top_k": (rows(), 1, True),
        "inclusive_scan": (rows(), "sum"),
        "searchsorted": (floats, rows(), True),
        "isin": (rows(), floats, False),
        "merge": (floats, floats),
        "set_operation": (floats, floats[1:], "union"),
        "filter_unkept": (integers, floats[:2], floats),
        "unique_by_key": (floats, integers),
        "reduce_by_key": (integers, floats, "min"),
        "group_by": (integers, floats, "sum"),
        "segment_reduce": (floats, integers, "sum", True),
        "unique": (floats, True, True, True, False),
        "bincount": (integers, 2, True),
        "weighted_bincount": (integers, floats, 3, False),
        "join": (floats, floats, True),
    }
    assert set(samples) == set(scramjet.torch._SCHEMAS)
    for name, arguments in samples.items():
        assert set(torch.library.opcheck(getattr(torch.ops.scramjet, name).default, arguments).values()) == {"SUCCESS"}


def test_operators_check_their_arguments(on):
    importlib.import_module("scramjet.torch")
    operators, floats, integers = on.torch.ops.scramjet, on.array([1.0, 2.0]), on.array([0, 1])
    for name, arguments in [
        ("sort", (floats[0], False)),
        ("sort_by_key", (floats, integers[:1], False)),
        ("top_k", (floats, 3, True)),
        ("inclusive_scan", (floats, "mean")),
        ("merge", (floats, integers)),
        ("unique", (floats[None], True, True, True, True)),
        ("segment_reduce", (floats, integers.int(), "sum", False)),
        ("weighted_bincount", (integers, floats[:1], 3, False)),
    ]:
        with pytest.raises((TypeError, ValueError)):
            getattr(operators, name)(*arguments)


def test_a_position_is_no_tensor_and_cannot_be_recorded(on):
    torch, (items, *_) = on.torch, examples(on)

    def call(x):
        return x + scramjet.mismatch(x[::2], x)

    with pytest.raises(RuntimeError, match="^`torch.jit.trace` cannot record"):
        torch.jit.trace(call, items)
    with pytest.raises(RuntimeError, match="^`make_fx` or `torch.export` cannot record"):
        torch.export.export(module_of(torch, call), (items,), strict=False)
    with pytest.raises(TypeError, match="^`left` has no memory"):
        torch.vmap(call)(items.expand(2, -1))
    torch.compiler.reset()
    assert torch.equal(torch.compile(call, backend="aot_eager")(items), items + 1)


def test_a_custom_op_can_be_traced(on):
    torch = on.torch
    sort = torch.library.custom_op("tests::sort", scramjet.sort, mutates_args=(), schema="(Tensor array) -> Tensor")
    sort.register_fake(lambda array: array.new_empty(array.shape))
    example, items = on.array([3, 1, 2]), on.array([60, 40, 50])
    for traced in (
        torch.jit.trace(lambda x: sort(x), example),
        make_fx(lambda x: sort(x))(example),
        torch.export.export(module_of(torch, sort), (example,)).module(),
        torch.compile(lambda x: sort(x), backend="aot_eager", fullgraph=True),
    ):
        assert traced(items).tolist() == [40, 50, 60]


def test_a_real_tensor_inside_a_mode(on):
    func, items = on.torch.func, on.array([3.0, 1.0, 2.0])

    def add(x):
        return x + scramjet.sort(items)

    assert func.vmap(add)(on.array([0.0, 10.0])).tolist() == [[1, 2, 3], [11, 12, 13]]
    assert func.grad(lambda x: (x * add(x)).sum())(items).tolist() == [7, 4, 7]
    assert func.functionalize(add)(items).tolist() == [4, 3, 5]
    with fake_mode():
        assert scramjet.top_k(items, 2)[1].shape == (2,)


@every_call
def test_modes_that_only_watch_work(on, call):
    items = on.array([3.0, 1.0, 2.0])
    expected = call(items)
    counter = importlib.import_module("torch.utils.flop_counter").FlopCounterMode(display=False)
    for mode in counter, on.torch.device("meta"), on.torch.autocast(on.device):
        with mode:
            result = call(items)
        assert on.torch.equal(result, expected)


def test_tangents_are_never_lost_silently(on):
    forward_ad = on.torch.autograd.forward_ad
    with forward_ad.dual_level(), on.torch.no_grad():
        dual = forward_ad.make_dual(on.array([3.0, 1.0, 2.0]), on.array([30.0, 10.0, 20.0]))
        with pytest.raises(ValueError, match="^`array` requires a gradient or has a tangent"):
            scramjet.unique(dual)
        assert forward_ad.unpack_dual(scramjet.sort(dual)).tangent.tolist() == [10, 20, 30]
        assert scramjet.unique(dual.detach()).tolist() == [1, 2, 3]
        assert forward_ad.unpack_dual(dual[scramjet.argsort(dual)]).tangent.tolist() == [10, 20, 30]


def test_tensors_with_no_memory_are_refused(on):
    freed, shrunk = on.array([4, 3, 1, 2]).clone(), on.array([4, 3, 1, 2]).clone()
    views = [freed, freed[1:], freed[::2], shrunk, shrunk[1:], shrunk[::3]]
    freed.untyped_storage().resize_(0)
    shrunk.untyped_storage().resize_(24)
    for items in *views, on.torch._efficientzerotensor(3, device=on.device):
        with pytest.raises(TypeError, match="^`array` has no memory"):
            scramjet.sort(items)
    with pytest.raises(TypeError, match="^`out` has no memory"):
        scramjet.searchsorted(on.array([1]), on.array([1, 2, 3, 4]), out=freed)


def test_special_tensors_are_refused(on):
    torch, items = on.torch, on.array([[3.0, 1.0, 2.0]])
    for special in (
        items.to_sparse(),
        items.to_sparse_csr(),
        torch.nested.nested_tensor(list(items)),
        torch.nested.nested_tensor(list(items), layout=torch.jagged),
        torch.quantize_per_tensor(items.float(), 0.5, 0, torch.qint32),
        (items * 1j).conj(),
    ):
        with pytest.raises(TypeError, match="^`array` "):
            scramjet.sort(special)
    with pytest.raises(ValueError, match="^`array` is on meta"):
        scramjet.sort(items.to("meta"))


def test_negative_views_are_read_and_written_as_their_values(on):
    negated = on.torch._neg_view
    assert scramjet.sort(negated(on.array([3, 1, 2]))).tolist() == [-3, -2, -1]
    assert scramjet.searchsorted(on.array([5]), on.array([1, 9]), out=negated(on.array([7, 7]))).tolist() == [0, 1]
