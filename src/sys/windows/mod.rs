//! Windows. Each run has a Job Object, which counts its time and kills it when the job's handle closes. The
//! system closes that however the judge ends, so no helper process is needed. There is no sandbox.

pub mod files;
mod job;
mod launcher;
mod memory;
pub mod paths;
mod pipe;
pub mod terminal;

use std::fs::File;
use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

pub use job::{Group, Waiter};
pub use launcher::Launcher;
pub use memory::available_memory;
pub use pipe::{Duplex, Sink, Source};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_TERMINATE};

use super::Protections;

pub fn protections() -> Protections {
    Protections::default()
}

pub fn serve_if_helper(_first_argument: &str) -> Option<bool> {
    None
}

pub fn prepare_process() {
    // Children inherit this, so a crash ends them in place of opening a dialog.
    // SAFETY: it takes no pointers.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    terminal::allow_escapes();
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// From now on Ctrl-C sets the flag, in place of ending the process.
pub fn on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    static FLAGS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
    // The system calls this on a thread of its own.
    extern "system" fn set_flags(event: u32) -> i32 {
        FLAGS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .for_each(|flag| flag.store(true, Ordering::Relaxed));
        // When the window closes, the process ends as soon as this returns. The judge needs a moment to clean up.
        if event == CTRL_CLOSE_EVENT {
            std::thread::sleep(std::time::Duration::from_secs(4));
        }
        1
    }
    FLAGS.lock().unwrap_or_else(PoisonError::into_inner).push(flag.clone());
    // SAFETY: the handler is a function that lives as long as the process.
    checked(unsafe { SetConsoleCtrlHandler(Some(set_flags), 1) })
}

/// Only asks whether the process could be ended.
pub fn can_signal(pid: i32) -> bool {
    open_process(pid as u32, PROCESS_TERMINATE).is_ok()
}

fn open_process(pid: u32, access: u32) -> io::Result<OwnedHandle> {
    // SAFETY: it takes no pointers, and gives a new handle or null.
    unsafe { owned(OpenProcess(access, 0, pid)) }
}

/// # Safety
/// The handle is null, or one that nothing else will close.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: as the caller says.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// For a call that gives 0 when it fails.
fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
