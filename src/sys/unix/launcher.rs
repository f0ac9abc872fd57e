//! The judge's side of a helper process.

use std::fs::File;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::helper::HELPER_ARGUMENT;
use super::message::{self, Request};
use crate::sys::{Grant, Launch, Reply, Setup};

/// Starts programs one at a time. After an error, cancelling included, it is to be dropped.
pub struct Launcher {
    helper: Child,
    channel: UnixStream,
    /// The helper has taken its setup. The channel carries one message at a time, so nothing is sent before.
    is_ready: bool,
    last_grants: Option<Arc<[Grant]>>,
}

impl Launcher {
    pub fn start(setup: &Setup) -> io::Result<Self> {
        let (channel, theirs) = UnixStream::pair()?;
        let helper = Command::new(std::env::current_exe()?)
            .arg(HELPER_ARGUMENT)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A signal to the judge's group must leave the helper alive to clean up.
            .process_group(0)
            .spawn()?;
        let launcher = Self { helper, channel, is_ready: false, last_grants: None };
        message::send(&launcher.channel, setup, &[])?;
        Ok(launcher)
    }

    /// `stdio` is stdin, stdout and stderr.
    pub fn run(
        &mut self,
        launch: Launch,
        stdio: [&File; 3],
        is_cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Reply> {
        let request = match self.last_grants.replace(launch.grants.clone()) {
            Some(last) if Arc::ptr_eq(&last, &launch.grants) => {
                Request::RunAgain(Launch { grants: Arc::default(), ..launch })
            }
            _ => Request::Run(launch),
        };
        self.ask(&request, &stdio.map(AsFd::as_fd), is_cancelled)
    }

    /// In both arrays the solution comes before the interactor.
    pub fn interact(
        &mut self,
        [solution, interactor]: [Launch; 2],
        stderr: [&File; 2],
        accept_code: i32,
        is_cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Reply> {
        self.ask(
            &Request::Interact { solution, interactor, accept_code },
            &stderr.map(AsFd::as_fd),
            is_cancelled,
        )
    }

    /// Tells the helper to end, and does not wait for it.
    pub fn dismiss(&self) {
        let _ = self.channel.shutdown(Shutdown::Write);
    }

    fn ask(
        &mut self,
        request: &Request,
        fds: &[BorrowedFd<'_>],
        is_cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Reply> {
        if !self.is_ready {
            message::receive::<()>(&self.channel)?;
            self.is_ready = true;
        }
        message::send(&self.channel, request, fds)?;
        while !self.has_replied() {
            if is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        Ok(message::receive(&self.channel)?.0)
    }

    fn has_replied(&self) -> bool {
        let pause = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
        poll(&mut [PollFd::new(&self.channel, PollFlags::IN)], Some(&pause)).is_ok_and(|ready| ready > 0)
    }
}

impl Drop for Launcher {
    /// Returns once the helper has killed its run and ended.
    fn drop(&mut self) {
        self.dismiss();
        let _ = self.helper.wait();
    }
}
