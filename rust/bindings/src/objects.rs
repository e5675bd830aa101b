//! A table of Python objects that lists can be built from quickly. All `unsafe` code in the
//! bindings is here.
//!
//! Building the list of legal moves takes a third of a game loop, mostly waiting for memory. The
//! safe equivalent has entries twice the size and calls into Python twice per item, which makes the
//! loop 17% slower. Incrementing reference counts inline accounts for 7% by itself.
//!
//! The invariant: an entry is either null, or owns a reference that stays unchanged until the table
//! is dropped.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyList;

/// The number of entries in a table. Indexes wrap around.
pub const ENTRIES: usize = 1024;
/// The longest list that [`list`] can build.
const LONGEST: usize = 200;

pub struct Objects([AtomicPtr<ffi::PyObject>; ENTRIES]);

impl Objects {
    pub fn new() -> Self {
        Self([const { AtomicPtr::new(null_mut()) }; ENTRIES])
    }

    pub fn get<'py>(&self, py: Python<'py>, index: usize) -> Option<Bound<'py, PyAny>> {
        // SAFETY: the entry is null, or keeps its object alive.
        unsafe { Bound::from_borrowed_ptr_or_opt(py, self.0[index % ENTRIES].load(Acquire)) }
    }

    /// Sets an entry if it is still empty.
    pub fn set(&self, index: usize, object: &Bound<'_, PyAny>) {
        let owned = object.clone();
        let entry = &self.0[index % ENTRIES];
        if entry.compare_exchange(null_mut(), owned.as_ptr(), AcqRel, Acquire).is_ok() {
            std::mem::forget(owned);
        }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // During interpreter shutdown, the objects are simply leaked.
        Python::try_attach(|py| {
            for entry in &mut self.0 {
                // SAFETY: the entry is null or owns its reference, and is never read again.
                drop(unsafe { Bound::from_owned_ptr_or_opt(py, *entry.get_mut()) });
            }
        });
    }
}

/// Builds a list of each table's objects at these indexes, followed by `last`. Returns `None` if an
/// entry is empty or the list would be too long.
#[inline(always)]
pub fn list<'py>(
    py: Python<'py>,
    tables: &[&Objects],
    indexes: &[u16],
    last: Option<&Bound<'py, PyAny>>,
) -> Option<PyResult<Bound<'py, PyList>>> {
    let mut room = [MaybeUninit::uninit(); LONGEST];
    let count = tables.len() * indexes.len();
    let (found, rest) = room.get_mut(..count + usize::from(last.is_some()))?.split_at_mut(count);
    let mut is_whole = true;
    for (table, found) in tables.iter().zip(found.chunks_mut(indexes.len().max(1))) {
        for (&index, item) in indexes.iter().zip(found) {
            let object = *item.write(table.0[usize::from(index) % ENTRIES].load(Acquire));
            is_whole &= !object.is_null();
            prefetch(object);
        }
    }
    let len = count + rest.len();
    rest.iter_mut().zip(last).for_each(|(item, last)| _ = item.write(last.as_ptr()));
    // SAFETY: the first `len` items are written and not null, and `tables` and `last` keep their
    // objects alive. Each gets a new reference, which the new list takes over at an index within it.
    is_whole.then(|| unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(len as isize))?;
        for (index, item) in (0..).zip(&room[..len]) {
            add_reference(item.assume_init());
            ffi::PyList_SetItem(list.as_ptr(), index, item.assume_init());
        }
        Ok(list.cast_into_unchecked())
    })
}

/// The objects are scattered across the heap, so prefetching lets their cache misses overlap.
#[inline(always)]
fn prefetch(object: *mut ffi::PyObject) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(object.cast());
    }
    let _ = object;
}

/// # Safety
///
/// The object must be alive, and the thread attached.
#[inline(always)]
unsafe fn add_reference(object: *mut ffi::PyObject) {
    // This is `Py_INCREF` as the stable ABI of 3.11 defines it, which every later release honors.
    #[cfg(all(Py_LIMITED_API, not(Py_3_12), not(py_sys_config = "Py_REF_DEBUG")))]
    unsafe {
        (*object).ob_refcnt += 1;
    }
    #[cfg(not(all(Py_LIMITED_API, not(Py_3_12), not(py_sys_config = "Py_REF_DEBUG"))))]
    unsafe {
        ffi::Py_INCREF(object);
    }
}
