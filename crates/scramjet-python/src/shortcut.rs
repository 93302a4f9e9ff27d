//! A way past the package's Python code, for the calls on tensors that take only a few microseconds on a GPU.
//!
//! It takes only plain, flat tensors in the usual shapes, through DLPack's exchange API. For anything else, and after
//! any error, it gives `None`. The package then goes its ordinary way, which also words the errors.

use crate::array::{Array, Memory};
use crate::call::Place;
use crate::dtype::Kind;
use crate::function::{fold, search};
use crate::gpu::Stream;
use dlpack_ffi::{DLDeviceType, DLPACK_MAJOR_VERSION, DLPackExchangeAPI, DLTensor};
use pyo3::exceptions::PyBufferError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule, PyDict, PyType};
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::num::NonZeroUsize;
use std::ptr;

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "scramjet._native")]
pub struct Shortcut {
    tensor_class: Py<PyType>,
    /// Each tells whether PyTorch wants to see the call.
    probes: Vec<Py<PyAny>>,
    /// Tells whether any tensor may have a tangent.
    has_tangents: Py<PyAny>,
    describe: unsafe extern "C" fn(*mut c_void, *mut DLTensor) -> c_int,
    current_stream: unsafe extern "C" fn(DLDeviceType, i32, *mut *mut c_void) -> c_int,
    empty_like: Py<PyAny>,
    /// The keyword for a result of int64.
    of_positions: Py<PyDict>,
    /// As in a [`Stream`].
    allocate: Py<PyAny>,
}

#[pymethods]
impl Shortcut {
    /// Raises unless the module's tensors have the exchange API.
    #[new]
    fn new(torch: &Object, probes: Vec<Py<PyAny>>, has_tangents: Py<PyAny>, allocate: Py<PyAny>) -> PyResult<Self> {
        let tensor_class = torch.getattr("Tensor")?.cast_into::<PyType>()?;
        let capsule = tensor_class.getattr("__dlpack_c_exchange_api__")?.cast_into::<PyCapsule>()?;
        let api = capsule.pointer_checked(Some(c"dlpack_exchange_api"))?.cast::<DLPackExchangeAPI>().as_ptr();
        // SAFETY: that is what a capsule of this name holds, for ever. The header says whether the rest is as expected.
        let functions = unsafe {
            ((*api).header.version.major == DLPACK_MAJOR_VERSION)
                .then(|| (*api).dltensor_from_py_object_no_sync.zip((*api).current_work_stream))
        };
        let (describe, current_stream) = functions.flatten().ok_or_else(|| PyBufferError::new_err("another API"))?;
        let of_positions = [("dtype", torch.getattr("int64")?)].into_py_dict(torch.py())?.unbind();
        let (tensor_class, empty_like) = (tensor_class.unbind(), torch.getattr("empty_like")?.unbind());
        Ok(Self { tensor_class, probes, has_tangents, describe, current_stream, empty_like, of_positions, allocate })
    }

    /// Along the last axis, with the dtype kept.
    fn inclusive_scan<'py>(&self, array: &Object<'py>, op: &Object<'py>) -> Option<Object<'py>> {
        let py = self.unless_traced(array.py())?;
        let (items, shape) = self.argument(array)?;
        if !is_false(array.getattr(intern!(py, "requires_grad"))) || !is_false(self.has_tangents.bind(py).call0()) {
            return None;
        }
        let width = NonZeroUsize::new(*shape.last()? as usize).filter(|_| items.dtype().kind != Kind::Bool)?;
        let (place, op) = (self.place(py, &items)?, op.extract().ok()?);
        let out = self.empty_like.bind(py).call1((array,)).ok()?;
        fold::inclusive_scan(py, place, items, self.tensor(&out)?.0, width, op).ok()?;
        Some(out)
    }

    /// In a single row, or with a row of needles for each.
    fn searchsorted<'py>(
        &self,
        sorted: &Object<'py>,
        needles: &Object<'py>,
        side: &Object<'py>,
        out: Option<Object<'py>>,
    ) -> Option<Object<'py>> {
        let py = self.unless_traced(sorted.py())?;
        let right = side.extract::<&str>().ok().filter(|side| matches!(*side, "left" | "right"))? == "right";
        let ((rows, rows_shape), (wanted, shape)) = (self.argument(sorted)?, self.argument(needles)?);
        let leading = rows_shape.split_last()?.1;
        if rows.dtype() != wanted.dtype() || !(leading.is_empty() || shape.split_last()?.1 == leading) {
            return None;
        }
        let (place, count, is_given) =
            (self.place(py, &rows)?, leading.iter().product::<i64>() as usize, out.is_some());
        let make = || self.empty_like.bind(py).call((needles,), Some(self.of_positions.bind(py))).ok();
        let out = out.or_else(make)?;
        let (positions, out_shape) = if is_given { self.argument(&out)? } else { self.tensor(&out)? };
        if out_shape != shape || positions.dtype().kind != Kind::Signed || positions.dtype().bytes < 4 {
            return None;
        }
        search::searchsorted(py, place, rows, wanted, positions, count, count, right).ok()?;
        Some(out)
    }
}

impl Shortcut {
    fn unless_traced<'py>(&self, py: Python<'py>) -> Option<Python<'py>> {
        self.probes.iter().all(|probe| is_false(probe.bind(py).call0())).then_some(py)
    }

    /// The items and the shape of a plain, flat tensor that is not empty.
    fn tensor<'a>(&self, object: &'a Object) -> Option<(Array<'a>, Vec<i64>)> {
        let mut tensor = MaybeUninit::uninit();
        // SAFETY: it is of the API's class, and the GIL is held. A tensor that is described follows the specification,
        // and its items live as long as it does.
        unsafe {
            if !object.get_type().is(&self.tensor_class)
                || (self.describe)(object.as_ptr().cast(), tensor.as_mut_ptr()) != 0
            {
                PyErr::take(object.py());
                return None;
            }
            let tensor = tensor.assume_init_ref();
            Some((Array::new(tensor, false).ok().filter(|array| array.len() > 0)?, Array::shape_of(tensor).into()))
        }
    }

    /// The same for one of the user's, whose bytes may be the negatives of its items, or may have been freed.
    fn argument<'a>(&self, object: &'a Object) -> Option<(Array<'a>, Vec<i64>)> {
        let (py, (array, shape)) = (object.py(), self.tensor(object)?);
        let storage = object.call_method0(intern!(py, "untyped_storage")).ok()?;
        let number = |name| storage.call_method0(name).ok()?.extract::<usize>().ok();
        let (first, bytes) = (number(intern!(py, "data_ptr"))?, number(intern!(py, "nbytes"))?);
        let is_negated = object.call_method0(intern!(py, "is_neg")).ok()?.is_truthy().ok()?;
        (first != 0 && array.addresses().end <= first + bytes && !is_negated).then_some((array, shape))
    }

    fn place(&self, py: Python, array: &Array) -> Option<Place> {
        let Memory::Gpu(ordinal) = array.memory() else { return (array.memory() == Memory::Host).then_some(None) };
        let mut stream = ptr::null_mut();
        // SAFETY: the GIL is held, and `stream` is a local.
        if unsafe { (self.current_stream)(DLDeviceType::kDLCUDA, ordinal as i32, &mut stream) } != 0 {
            PyErr::take(py);
            return None;
        }
        Some(Some(Stream(ordinal, stream.expose_provenance(), self.allocate.clone_ref(py))))
    }
}

fn is_false(answer: PyResult<Object>) -> bool {
    matches!(answer.and_then(|answer| answer.is_truthy()), Ok(false))
}
