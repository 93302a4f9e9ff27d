//! A DLPack capsule, read as a flat array.

use crate::dtype::{Dtype, Kind};
use dlpack_ffi::{DLDataType, DLDataTypeCode, DLDeviceType, DLManagedTensor, DLManagedTensorVersioned, DLTensor};
use dlpack_ffi::{DLPACK_FLAG_BITMASK_READ_ONLY, DLPACK_MAJOR_VERSION};
use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyTuple};
use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

/// Where an array's items are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Host,
    Gpu(usize),
    /// Any GPU can reach it.
    Managed,
}

/// Contiguous, aligned items. Others are a `BufferError`, at which the package passes a copy.
///
/// The capsule is borrowed and not consumed, so it keeps them alive, and its own destructor releases them.
pub struct Array<'a> {
    address: usize,
    len: usize,
    dtype: Dtype,
    memory: Memory,
    read_only: bool,
    capsule: PhantomData<&'a ()>,
}

impl Array<'_> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn dtype(&self) -> Dtype {
        self.dtype
    }

    pub fn memory(&self) -> Memory {
        self.memory
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    pub fn addresses(&self) -> Range<usize> {
        self.address..self.address + self.len * self.dtype.bytes
    }

    /// # Safety
    /// The tensor follows the DLPack specification, and lives as long as the result.
    pub unsafe fn new(tensor: &DLTensor, read_only: bool) -> PyResult<Self> {
        let (dtype, memory) = (dtype(tensor.dtype)?, memory(tensor)?);
        // SAFETY: the shape and the strides have a number for each axis. The strides may be null before DLPack 1.2.
        let (shape, strides) = unsafe { (Self::shape_of(tensor), per_axis(tensor, tensor.strides)) };
        let len = if shape.contains(&0) { 0 } else { shape.iter().product::<i64>() as usize };
        if len > 0 && tensor.data.is_null() {
            return Err(PyTypeError::new_err("the array has items, but no memory that holds them"));
        }
        // An empty tensor may have any address, null included.
        let address = if len == 0 { dtype.bytes } else { tensor.data as usize + tensor.byte_offset as usize };
        if len > 0 && !is_contiguous(shape, strides) {
            return Err(PyBufferError::new_err("the items are not contiguous"));
        }
        if !address.is_multiple_of(dtype.bytes) {
            return Err(PyBufferError::new_err("the items are not aligned"));
        }
        Ok(Self { address, len, dtype, memory, read_only, capsule: PhantomData })
    }

    /// # Safety
    /// The tensor follows the DLPack specification.
    pub unsafe fn shape_of(tensor: &DLTensor) -> &[i64] {
        // SAFETY: the caller's promise.
        unsafe { per_axis(tensor, tensor.shape) }
    }
}

/// DLPack has no dates or durations. Their `int64` come as a tuple of one capsule.
impl<'a> FromPyObject<'a, '_> for Array<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        let Ok(tuple) = object.cast::<PyTuple>() else { return Self::of_capsule(&*object.cast()?) };
        let numbers = Self::of_capsule(tuple.get_item(0)?.cast()?)?;
        if numbers.dtype != (Dtype { kind: Kind::Signed, bytes: 8 }) {
            return Err(PyTypeError::new_err("times must be held in int64"));
        }
        Ok(Self { dtype: Dtype { kind: Kind::Time, bytes: 8 }, ..numbers })
    }
}

impl Array<'_> {
    /// The capsule must outlive the result.
    fn of_capsule(capsule: &Bound<PyCapsule>) -> PyResult<Self> {
        if capsule.is_valid_checked(Some(c"dltensor")) {
            let managed = capsule.pointer_checked(Some(c"dltensor"))?.cast::<DLManagedTensor>();
            // SAFETY: that is what a capsule of this name holds, until it is destroyed.
            return unsafe { Self::new(&managed.as_ref().dl_tensor, false) };
        }
        let managed = capsule.pointer_checked(Some(c"dltensor_versioned"))?.cast::<DLManagedTensorVersioned>().as_ptr();
        // SAFETY: as above. Every version starts with its number, which says whether the other fields are as expected.
        unsafe {
            let major = (*managed).version.major;
            if major != DLPACK_MAJOR_VERSION {
                return Err(PyBufferError::new_err(format!("DLPack {major} is not supported")));
            }
            Self::new(&(*managed).dl_tensor, (*managed).flags & u64::from(DLPACK_FLAG_BITMASK_READ_ONLY) != 0)
        }
    }
}

/// # Safety
/// `numbers` is null, or has one for each axis of the tensor and lives as long.
unsafe fn per_axis(tensor: &DLTensor, numbers: *const i64) -> &[i64] {
    // SAFETY: the caller's promise.
    if numbers.is_null() { &[] } else { unsafe { slice::from_raw_parts(numbers, tensor.ndim as usize) } }
}

/// An axis of one item may have any stride.
fn is_contiguous(shape: &[i64], strides: &[i64]) -> bool {
    let mut axes = shape.iter().zip(strides).rev();
    axes.try_fold(1, |items, (&len, &stride)| (len == 1 || stride == items).then(|| items * len)).is_some()
}

fn dtype(dtype: DLDataType) -> PyResult<Dtype> {
    let kind = match (DLDataTypeCode(dtype.code.into()), dtype.bits, dtype.lanes) {
        (DLDataTypeCode::kDLBool, 8, 1) => Kind::Bool,
        (DLDataTypeCode::kDLUInt, 8 | 16 | 32 | 64, 1) => Kind::Unsigned,
        (DLDataTypeCode::kDLInt, 8 | 16 | 32 | 64, 1) => Kind::Signed,
        (DLDataTypeCode::kDLFloat, 16 | 32 | 64, 1) => Kind::Float,
        (DLDataTypeCode::kDLBfloat, 16, 1) => Kind::BrainFloat,
        _ => return Err(PyTypeError::new_err(format!("{dtype:?} is not supported"))),
    };
    Ok(Dtype { kind, bytes: usize::from(dtype.bits / 8) })
}

fn memory(tensor: &DLTensor) -> PyResult<Memory> {
    match tensor.device.device_type {
        DLDeviceType::kDLCPU | DLDeviceType::kDLCUDAHost => Ok(Memory::Host),
        DLDeviceType::kDLCUDA => Ok(Memory::Gpu(tensor.device.device_id as usize)),
        DLDeviceType::kDLCUDAManaged => Ok(Memory::Managed),
        DLDeviceType(other) => {
            Err(PyValueError::new_err(format!("DLPack device type {other} is neither a CPU nor an NVIDIA GPU")))
        }
    }
}
