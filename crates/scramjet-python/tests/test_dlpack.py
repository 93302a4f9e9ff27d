"""The native module's reading of capsules, with forms that NumPy does not make."""

import ctypes as c

import numpy as np
import pytest
from scramjet import _native

NAME = b"dltensor_versioned"
new_capsule = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(("PyCapsule_New", c.pythonapi))


class Tensor(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("dtype", c.c_uint8 * 4),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    ]


class Versioned(c.Structure):
    _fields_ = [("version", c.c_uint32 * 2), ("owner", c.c_void_p * 2), ("flags", c.c_uint64), ("tensor", Tensor)]


def numbers(*items):
    return (c.c_int64 * len(items))(*items)


def sorted_through(version=(1, 0), **fields):
    """Sorts the first three items of [9, 3, 2, 1], unless the fields say otherwise."""
    items, out = np.array([9, 3, 2, 1]), np.zeros(3, np.int64)
    plain = {"data": items.ctypes.data, "device": (1, 0), "ndim": 1, "dtype": (0, 64, 1, 0), "shape": numbers(3)}
    managed = Versioned(version=version, tensor=Tensor(**plain | fields))
    _native.sort(None, new_capsule(c.addressof(managed), NAME, None), out.__dlpack__(), 3, False)
    return out.tolist()


def test_forms_that_work():
    assert sorted_through() == [2, 3, 9]
    assert sorted_through(byte_offset=8) == [1, 2, 3]
    assert sorted_through(version=(1, 99), device=(3, 0)) == [2, 3, 9]
    assert sorted_through(ndim=2, shape=numbers(3, 1), strides=numbers(1, -77)) == [2, 3, 9]


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        ({"version": (2, 0)}, BufferError, "DLPack 2"),
        ({"data": None}, TypeError, "no memory"),
        ({"data": None, "byte_offset": 8}, TypeError, "no memory"),
        ({"data": None, "shape": numbers(0)}, ValueError, "wrong length"),
        ({"byte_offset": 4}, BufferError, "not aligned"),
        ({"strides": numbers(0)}, BufferError, "not contiguous"),
        ({"dtype": (0, 64, 2, 0)}, TypeError, "not supported"),
        ({"dtype": (0, 32, 1, 0)}, ValueError, "wrong size"),
        ({"device": (10, 0)}, ValueError, "device type 10"),
        ({"device": (2, 0)}, ValueError, "another device"),
    ],
)
def test_forms_that_are_refused(fields, error, words):
    with pytest.raises(error, match=words):
        sorted_through(**fields)


def test_outputs_are_writable_and_apart():
    items, read_only = np.array([2, 1]), np.frombuffer(bytes(16), np.int64)
    with pytest.raises(ValueError, match="read-only"):
        _native.sort(None, items.__dlpack__(), read_only.__dlpack__(max_version=(1, 0)), 2, False)
    with pytest.raises(ValueError, match="overlaps"):
        _native.sort(None, items.__dlpack__(), items.__dlpack__(), 2, False)
    assert items.tolist() == [2, 1]
