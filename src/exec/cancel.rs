//! Stopping work that is in progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Diagnostic, Result};
use crate::sys;

/// Asks work in progress to stop: set by Ctrl-C, or by the part of the judge that started the work.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    outer: Option<Box<Cancel>>,
}

impl Cancel {
    /// From now on Ctrl-C asks the work to stop, in place of ending the process.
    pub fn on_interrupt() -> Result<Self> {
        let cancel = Self::default();
        sys::on_interrupt(&cancel.own)?;
        Ok(cancel)
    }

    /// An error once it is set.
    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Diagnostic::interrupted()) } else { Ok(()) }
    }

    /// One that is also set when this one is.
    pub fn child(&self) -> Self {
        Self { own: Arc::default(), outer: Some(Box::new(self.clone())) }
    }

    pub fn set(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.own.load(Ordering::Relaxed) || self.outer.as_ref().is_some_and(|outer| outer.is_set())
    }
}
