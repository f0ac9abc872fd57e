//! The Job Object of one run, and waiting for something to happen in it.

use std::collections::BTreeMap;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{self as status, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE,
    PROCESS_VM_READ, WaitForMultipleObjects, WaitForSingleObject,
};

use super::{checked, memory, open_process, owned};
use crate::model::{Ending, MIB, Outcome, Signal};
use crate::sys::Launch;
use crate::sys::relay::Relay;
use crate::sys::supervise::{MAX_PROCESSES, Usage};

/// A job does not say whether a thread is ready to run. One that is gets a core within this time, even on a
/// busy machine, so a job whose CPU time stands still for longer is waiting.
const LONGEST_TURN: Duration = Duration::from_millis(250);
/// Memory that is never touched is free, but the system must back it, and could run out for everyone.
const UNTOUCHED_ALLOWANCE: u64 = 8192 * MIB;

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    /// `ResumeThread` needs the main thread's handle, which the standard library does not give.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Dropping it kills every process in it.
pub struct Group {
    job: OwnedHandle,
    main: Child,
    /// The processes that it started. Through a handle, the peak of one can still be read after its end.
    others: BTreeMap<u32, OwnedHandle>,
    /// Its CPU time, and when that last grew.
    progress: (Duration, Instant),
}

impl Group {
    pub(super) fn spawn(launch: &Launch, [stdin, stdout, stderr]: [Stdio; 3]) -> io::Result<Self> {
        let job = new_job(launch)?;
        let mut command = Command::new(&launch.argv[0]);
        command.args(&launch.argv[1..]).current_dir(&launch.dir).env_clear();
        for entry in &launch.env {
            if let Some((name, value)) = entry.to_string_lossy().split_once('=') {
                command.env(name, value);
            }
        }
        // Suspended, it starts nothing before it is in the job. In a group of its own, it gets no Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let main = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
        let group = Self { job, main, others: BTreeMap::new(), progress: (Duration::ZERO, Instant::now()) };
        // SAFETY: both handles are open.
        unsafe {
            checked(AssignProcessToJobObject(group.job.as_raw_handle(), group.main.as_raw_handle()))?;
            if NtResumeProcess(group.main.as_raw_handle()) < 0 {
                return Err(io::Error::other("it could not be resumed"));
            }
        }
        Ok(group)
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    /// Says whether the main process has ended. Then the rest is killed and waited for.
    pub fn reap(&mut self, outcome: &mut Outcome) -> bool {
        let Ok(Some(status)) = self.main.try_wait() else { return false };
        let usage = self.usage();
        outcome.ending = ending(status.code().unwrap_or(1));
        outcome.cpu = outcome.cpu.max(usage.cpu);
        outcome.memory = outcome.memory.max(usage.memory);
        self.end_all();
        true
    }

    pub fn stack_size(&self) -> u64 {
        memory::largest_stack(self.main.as_handle())
    }

    pub fn usages(groups: Vec<&mut Self>) -> Vec<Usage> {
        groups.into_iter().map(Self::usage).collect()
    }

    fn usage(&mut self) -> Usage {
        let account: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION = self.query(JobObjectBasicAccountingInformation);
        let cpu = Duration::from_nanos((account.TotalUserTime + account.TotalKernelTime) as u64 * 100);
        if cpu > self.progress.0 {
            self.progress = (cpu, Instant::now());
        }
        let live = self.meet_processes();
        let (mut resident, mut peak) = (0, 0);
        let others = self.others.iter().map(|(pid, handle)| (*pid, handle.as_handle()));
        for (pid, handle) in others.chain([(self.main.id(), self.main.as_handle())]) {
            let set = memory::working_set(handle);
            resident += if live.contains(&pid) { set.now } else { 0 };
            peak = peak.max(set.peak);
        }
        self.others.retain(|pid, _| live.contains(pid));
        Usage {
            cpu,
            memory: resident.max(peak),
            processes: live.len(),
            threads: 0,
            is_active: self.progress.1.elapsed() < LONGEST_TURN,
        }
    }

    /// Takes a handle of each process that is new, and gives the ids of all that live.
    fn meet_processes(&mut self) -> Vec<u32> {
        #[repr(C)]
        struct IdList {
            assigned: u32,
            listed: u32,
            ids: [usize; 2 * MAX_PROCESSES],
        }
        let list: IdList = self.query(JobObjectBasicProcessIdList);
        let live: Vec<u32> = list.ids.iter().take(list.listed as usize).map(|id| *id as u32).collect();
        for pid in &live {
            if *pid != self.main.id()
                && !self.others.contains_key(pid)
                && let Ok(handle) =
                    open_process(*pid, PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE)
            {
                self.others.insert(*pid, handle);
            }
        }
        live
    }

    /// `T` is the structure that the class stands for, which holds only numbers. It is zero on a failure.
    fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        // SAFETY: zero is a valid `T`, and the call writes at most the size that it is given.
        unsafe {
            let mut answer: T = std::mem::zeroed();
            let (place, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
            QueryInformationJobObject(self.job.as_raw_handle(), class, place, size, null_mut());
            answer
        }
    }

    /// A process keeps its files locked until it has wholly gone.
    fn end_all(&mut self) {
        self.meet_processes();
        self.kill();
        for process in std::mem::take(&mut self.others).values() {
            // SAFETY: the handle is open.
            unsafe { WaitForSingleObject(process.as_raw_handle(), 5000) };
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // It is outside the job if joining that failed.
        if !matches!(self.main.try_wait(), Ok(Some(_))) {
            let _ = self.main.kill();
            self.end_all();
            let _ = self.main.wait();
        }
    }
}

/// The job's own limits are backstops. The real ones are checked as on every system.
fn new_job(launch: &Launch) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
        | JOB_OBJECT_LIMIT_JOB_MEMORY;
    limits.BasicLimitInformation.ActiveProcessLimit = 2 * MAX_PROCESSES as u32;
    limits.JobMemoryLimit =
        usize::try_from(launch.limits.memory.saturating_add(UNTOUCHED_ALLOWANCE)).unwrap_or(usize::MAX);
    // SAFETY: the handle is new, and the structure is the one that the class stands for.
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        checked(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
        Ok(job)
    }
}

/// A crash leaves its status as the exit code.
fn ending(code: i32) -> Ending {
    let meaning = match code {
        status::STATUS_ACCESS_VIOLATION | status::STATUS_HEAP_CORRUPTION | status::STATUS_IN_PAGE_ERROR => {
            Signal::Segv
        }
        status::STATUS_STACK_OVERFLOW => Signal::StackOverflow,
        status::STATUS_INTEGER_DIVIDE_BY_ZERO | status::STATUS_INTEGER_OVERFLOW => Signal::Fpe,
        status::STATUS_ILLEGAL_INSTRUCTION | status::STATUS_PRIVILEGED_INSTRUCTION => Signal::Ill,
        // Despite its name, the first is how `abort` ends a program.
        status::STATUS_STACK_BUFFER_OVERRUN | status::STATUS_FATAL_APP_EXIT => Signal::Abrt,
        status::STATUS_BREAKPOINT => Signal::Trap,
        status::STATUS_DLL_NOT_FOUND | status::STATUS_ENTRYPOINT_NOT_FOUND => Signal::MissingLibrary,
        _ if code as u32 >> 28 == 0xC => Signal::Other,
        _ => return Ending::Exit(code),
    };
    Ending::Crash(code as u32, meaning)
}

pub struct Waiter<'a> {
    pub(super) is_cancelled: &'a dyn Fn() -> bool,
}

impl Waiter<'_> {
    /// Sleeps until something happens, and says whether a program may have ended.
    pub fn wait<'g>(
        &self,
        timeout: Duration,
        running: impl Iterator<Item = &'g Group>,
        relay: Option<&Relay>,
    ) -> io::Result<bool> {
        if (self.is_cancelled)() {
            return Err(io::Error::other("cancelled"));
        }
        let mut handles: Vec<HANDLE> = running.map(|group| group.main.as_raw_handle()).collect();
        let programs = handles.len() as u32;
        if let Some(relay) = relay {
            handles.extend(relay.sources_with_room().map(|source| source.event.handle()));
            handles.extend(relay.sinks_with_backlog().map(|sink| sink.event.handle()));
        }
        let millis = timeout.as_micros().div_ceil(1000) as u32;
        // SAFETY: the handles are open, and as many as we say.
        match unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, millis) } {
            status::WAIT_FAILED => Err(io::Error::last_os_error()),
            first_ready => Ok(first_ready < programs),
        }
    }
}
