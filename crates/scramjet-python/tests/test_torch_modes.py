"""PyTorch's tracers, transforms and special tensors cannot see a native call. Each gives the right result or raises."""

import importlib

import pytest
import scramjet

pytestmark = [
    pytest.mark.parametrize("on", ["torch_cpu", "torch_cuda"], indirect=True),
    pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning", "ignore::UserWarning"),
]

# One for each way to a result: written whole, gathered by rows, cut to length, a number, and through a copy.
CALLS = {
    "sort": scramjet.sort,
    "rows": lambda x: scramjet.top_k(x.expand(2, -1), 2)[0],
    "trimmed": lambda x: scramjet.unique_by_key(x, x)[1],
    "number": lambda x: x + scramjet.mismatch(x[::2], x),
    "positions": lambda x: x[scramjet.argsort(x)],
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def make_fx(function, **options):
    return importlib.import_module("torch.fx.experimental.proxy_tensor").make_fx(function, **options)


def fake_mode():
    return importlib.import_module("torch._subclasses").FakeTensorMode(allow_non_fake_inputs=True)


def module_of(torch, function):
    return type("Model", (torch.nn.Module,), {"forward": lambda _, x: function(x)})()


@every_call
def test_tracers_are_refused(on, call):
    torch, items = on.torch, on.array([3.0, 1.0, 2.0])
    with pytest.raises(RuntimeError, match="^`torch.jit.trace` cannot record"):
        torch.jit.trace(call, items)
    for options in {}, {"pre_dispatch": True}, {"tracing_mode": "fake"}, {"tracing_mode": "symbolic"}:
        with pytest.raises(RuntimeError, match="^`make_fx` or `torch.export` cannot record"):
            make_fx(lambda x: call(x), **options)(items)
    with pytest.raises(RuntimeError, match="^`make_fx` or `torch.export` cannot record"):
        torch.export.export(module_of(torch, call), (items,), strict=False)
    with pytest.raises(TypeError, match="array, not torch.fx.proxy.Proxy"):
        torch.fx.symbolic_trace(module_of(torch, call))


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


@every_call
def test_compile_runs_the_call_between_its_graphs(on, call):
    torch = on.torch
    torch.compiler.reset()
    compiled = torch.compile(lambda x: call(x * 2) + 1, backend="aot_eager")
    for items in on.array([3.0, 1.0, 2.0]), on.array([60.0, 40.0, 50.0]):
        assert torch.equal(compiled(items), call(items * 2) + 1)


def test_compile_makes_no_whole_graph(on):
    torch, items = on.torch, on.array([3, 1, 2])
    torch.compiler.reset()
    with pytest.raises(torch._dynamo.exc.TorchDynamoException):
        torch.compile(scramjet.sort, backend="eager", fullgraph=True)(items)
    with pytest.raises(torch._dynamo.exc.TorchDynamoException):
        torch.export.export(module_of(torch, scramjet.sort), (items,), strict=True)


@every_call
def test_transforms_are_refused(on, call):
    func, items = on.torch.func, on.array([3.0, 1.0, 2.0])
    for transformed in (
        lambda: func.vmap(call)(items.expand(2, -1)),
        lambda: func.grad(lambda x: call(x).sum())(items),
        lambda: func.jvp(call, (items,), (items,)),
        lambda: func.jacfwd(call)(items),
        lambda: func.functionalize(call)(items),
    ):
        with pytest.raises(TypeError, match="^`[a-z]+` has no memory"):
            transformed()


def test_a_real_tensor_inside_a_mode(on):
    func, items = on.torch.func, on.array([3.0, 1.0, 2.0])

    def add(x):
        return x + scramjet.sort(items)

    assert func.vmap(add)(on.array([0.0, 10.0])).tolist() == [[1, 2, 3], [11, 12, 13]]
    for transformed in func.grad(lambda x: add(x).sum()), func.functionalize(add):
        with pytest.raises(RuntimeError, match="^new tensors have no memory"):
            transformed(items)
    with fake_mode(), pytest.raises(RuntimeError, match="^new tensors have no memory"):
        scramjet.sort(items)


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
            scramjet.sort(dual)
        assert scramjet.sort(dual.detach()).tolist() == [1, 2, 3]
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
        fake_mode().from_tensor(items),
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
