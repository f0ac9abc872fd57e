//! A server that stays alive between runs, and runs one program again on each request.
//!
//! It is an ordinary contained run, with no time limit and with `JUDGE_SERVER=1`. Its stdin and stdout are two files that the judge
//! refills and empties, and its stderr is a socket. A request there is the core that the judge waits on, a length,
//! and then each argument with a 0 after it. A reply, and the greeting, is `done` or `fail`, and then the peak memory in
//! KiB. Numbers have 32 bits, and are big-endian.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Cancel, Capture, Command, Finished, Role, Runner, Sandbox};
use crate::diagnostic::Result;
use crate::model::{Ending, KIB, Limits, MIB, Outcome};
use crate::sys::{Duplex, anonymous_file, current_core};

/// With more input or output than this, starting the program is a small part of a run.
pub const MAX_SERVED_BYTES: u64 = MIB;
const TIME_TO_START: Duration = Duration::from_secs(5);
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Resident {
    control: Duplex,
    stdin: File,
    stdout: File,
    scratch: PathBuf,
    stop: Cancel,
    watcher: Option<JoinHandle<()>>,
}

impl Resident {
    pub fn start(sandbox: Sandbox, cancel: &Cancel, server: Command) -> Result<Self> {
        let stop = cancel.child();
        let mut runner = Runner::new(sandbox, stop.clone());
        runner.is_for_server = true;
        let scratch = runner.fresh_dir(Role::Solution)?;
        let (stdin, stdout, (control, far_end)) = (anonymous_file()?, anonymous_file()?, Duplex::pair()?);
        let stdio = [stdin.try_clone()?, stdout.try_clone()?, far_end];
        let server = Command { limits: Limits { time: LIFETIME, ..server.limits }, ..server };
        let watcher =
            thread::Builder::new().spawn(move || drop(runner.run_with(server, stdio.each_ref())))?;
        let mut resident = Self { control, stdin, stdout, scratch, stop, watcher: Some(watcher) };
        resident.reply(TIME_TO_START)?;
        Ok(resident)
    }

    /// `None` when the program failed, or printed too much. After an error the server is of no more use.
    pub fn run(
        &mut self,
        args: &[OsString],
        input: &Capture,
        patience: Duration,
    ) -> io::Result<Option<Finished>> {
        // It is overwritten and then cut, which keeps its first page.
        self.stdin.rewind()?;
        self.stdin.write_all(&input.bytes()?)?;
        for (mut file, size) in [(&self.stdin, input.size()), (&self.stdout, 0)] {
            file.set_len(size)?;
            file.rewind()?;
        }
        let words: Vec<u8> = args.iter().flat_map(|word| [word.as_encoded_bytes(), b"\0"].concat()).collect();
        let started = Instant::now();
        let head = [current_core(), words.len()].map(|number| (number as u32).to_be_bytes());
        self.control.write_all(&[head.as_flattened(), &words].concat())?;
        let (memory, wall) = (self.reply(patience)?, started.elapsed());
        if self.scratch.read_dir()?.next().is_some() {
            return Err(io::Error::other("it left a file behind"));
        }
        let Some(memory) = memory else { return Ok(None) };
        let mut output = Vec::new();
        self.stdout.rewind()?;
        (&self.stdout).take(MAX_SERVED_BYTES + 1).read_to_end(&mut output)?;
        Ok((output.len() as u64 <= MAX_SERVED_BYTES).then_some(Finished {
            outcome: Outcome {
                ending: Ending::Exit(0),
                stop: None,
                cpu: wall.min(patience),
                wall,
                memory,
                stack: 0,
            },
            stdout: Capture::Bytes(output),
            stderr: Capture::EMPTY,
        }))
    }

    /// The peak memory of a run that went well.
    fn reply(&mut self, patience: Duration) -> io::Result<Option<u64>> {
        let mut reply = [0; 8];
        self.control.set_patience(patience)?;
        self.control.read_exact(&mut reply)?;
        match reply {
            [b'd', b'o', b'n', b'e', peak @ ..] => Ok(Some(u64::from(u32::from_be_bytes(peak)) * KIB)),
            [b'f', b'a', b'i', b'l', ..] => Ok(None),
            _ => Err(ErrorKind::InvalidData.into()),
        }
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        self.stop.set();
        self.control.close();
        let _ = self.watcher.take().map(JoinHandle::join);
    }
}
