//! What to start and under which limits, and what came of it. The same on every system.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Limits, MIB, Outcome};

/// The protections that the kernel offers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections {
    pub files: bool,
    pub signals: bool,
    pub syscalls: bool,
}

/// Access to a file, or to everything below a folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grant {
    pub path: OsString,
    pub right: Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Right {
    /// See names only.
    List,
    /// Read and execute.
    Read,
    Write,
}

/// What holds for every program that one launcher starts.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub protections: Protections,
    /// Use POSIX calls only.
    pub portable: bool,
    /// It starts compilers, which may do more than other programs.
    pub building: bool,
    /// Their peak memory is reported, so it is worth some milliseconds to keep the helper's own out of it.
    pub is_measured: bool,
    /// Removed by the helper if the judge dies first.
    pub scratch: OsString,
}

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<OsString>,
    pub env: Vec<OsString>,
    pub dir: OsString,
    /// It may write here, besides what the grants allow.
    pub scratch: OsString,
    pub grants: Arc<[Grant]>,
    pub limits: Limits,
    pub stack: u64,
}

impl Launch {
    /// A run may go a little past its limit, so that a near miss can be told from a hopeless case.
    pub fn cpu_allowance(&self) -> Duration {
        self.limits.time + (self.limits.time / 2).min(Duration::from_secs(1))
    }

    /// The time it may spend computing and waiting together. Waiting for a core does not count.
    pub fn patience(&self) -> Duration {
        self.limits.time * 2 + Duration::from_millis(500)
    }

    /// The size of any one file, stderr included.
    pub fn file_allowance(&self) -> u64 {
        self.limits.output.max(64 * MIB)
    }
}

/// The error is why a program could not be started.
pub type Reply = Result<Report, String>;

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    /// The solution's comes first.
    pub outcomes: Vec<Outcome>,
    pub transcript: Vec<u8>,
    pub transcript_size: u64,
    /// The interactor was told that the solution would write no more.
    pub interactor_saw_end: bool,
    /// The solution stood still while what the interactor wrote lay unread.
    pub has_unread_input: bool,
}
