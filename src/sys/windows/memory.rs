//! The memory of a process, and of the machine.

use std::os::windows::io::{AsRawHandle, BorrowedHandle};

use windows_sys::Win32::System::Memory::{MEM_COMMIT, MEMORY_BASIC_INFORMATION, PAGE_GUARD, VirtualQueryEx};
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

/// Resident bytes. A job's own figure is of committed memory, which counts an array that is never touched.
pub struct WorkingSet {
    pub now: u64,
    pub peak: u64,
}

pub fn working_set(process: BorrowedHandle<'_>) -> WorkingSet {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the structure is as large as we say.
    unsafe { GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size_of_val(&counters) as u32) };
    WorkingSet { now: counters.WorkingSetSize as u64, peak: counters.PeakWorkingSetSize as u64 }
}

/// A stack grows down into a guard page, so what it has used is the region above one.
pub fn largest_stack(process: BorrowedHandle<'_>) -> u64 {
    let region_at = |address: usize| {
        let mut region = MEMORY_BASIC_INFORMATION::default();
        // SAFETY: the address is only looked up, and the structure is as large as we say.
        let written = unsafe {
            VirtualQueryEx(process.as_raw_handle(), address as _, &mut region, size_of_val(&region))
        };
        (written > 0).then_some(region)
    };
    let regions: Vec<_> =
        std::iter::successors(region_at(0), |last| region_at(last.BaseAddress as usize + last.RegionSize))
            .collect();
    let stacks =
        regions.windows(2).filter(|pair| pair[0].Protect & PAGE_GUARD != 0 && pair[1].State == MEM_COMMIT);
    stacks.map(|pair| pair[1].RegionSize as u64).max().unwrap_or(0)
}

pub fn available_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the structure states its own size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullAvailPhys)
}
