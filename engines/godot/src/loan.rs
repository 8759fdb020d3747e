//! Lends a borrowed value to a script for the length of one call. A script can keep the object that it was given, so
//! the borrow cannot be part of that object's type.
#![expect(unsafe_code, reason = "a Godot object cannot hold a lifetime")]

use std::cell::Cell;
use std::ptr::NonNull;
use std::rc::Rc;

use crate::report::Refusal;

/// A type that has a lifetime, named without it.
pub(crate) trait Lendable {
    type Borrowed<'a>;

    /// For one that is used after its call.
    const EXPIRED: &str;
}

pub(crate) struct Loan<T: Lendable>(Rc<Cell<Option<NonNull<T::Borrowed<'static>>>>>);

impl<T: Lendable> Loan<T> {
    pub(crate) fn during<R>(value: &mut T::Borrowed<'_>, call: impl FnOnce(Self) -> R) -> R {
        let lender = Self(Rc::new(Cell::new(Some(NonNull::from(value).cast()))));
        call(Self(lender.0.clone()))
    }

    /// Logs an error and gives the default if the call is over.
    pub(crate) fn with<R: Default>(&self, work: impl for<'a> FnOnce(&mut T::Borrowed<'a>) -> R) -> R {
        let Some(pointer) = self.0.take() else {
            Refusal::from(T::EXPIRED).log();
            return R::default();
        };
        // SAFETY: The pointer is in the cell only while `during` holds the unique borrow, since dropping the lender takes
        // it out. It is out of the cell while it is used, so nothing aliases it. `work` takes any lifetime, so it can
        // neither keep a reference nor store a shorter one.
        let result = work(unsafe { &mut *pointer.as_ptr().cast::<T::Borrowed<'_>>() });
        self.0.set(Some(pointer));
        result
    }
}

impl<T: Lendable> Drop for Loan<T> {
    fn drop(&mut self) {
        self.0.set(None);
    }
}
