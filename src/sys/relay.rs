//! Carries bytes between a solution and its interactor, and keeps the end of the transcript.
//!
//! Sitting in the middle makes the verdict independent of scheduling. Neither side gets SIGPIPE. And the
//! end of a failed solution's output is held back until the interactor asks for more, so an interactor
//! that rejects without having seen it is known to have rejected what the solution wrote. To learn whether
//! it asks, the relay offers it one line break, and sees whether that is read.

use std::io::{self, ErrorKind, PipeReader, PipeWriter};

use super::Report;
use super::os::{Sink, Source};
use super::supervise::Party;
use crate::model::Stop;

/// How much one side may write before the other reads, as with the large pipes of contest systems.
const BACKLOG: usize = 1 << 20;
const TRANSCRIPT_TAIL: usize = 4096;

pub struct Relay {
    to_interactor: Lane,
    to_solution: Lane,
    transcript: Transcript,
    accept_code: i32,
    had_traffic: bool,

    has_offered_more: bool,
    interactor_saw_end: bool,
    has_unread_input: bool,
}

/// A program's stdin and stdout.
pub type Ends = (PipeReader, PipeWriter);

impl Relay {
    /// Also gives the solution's ends, then the interactor's.
    pub fn new(accept_code: i32) -> io::Result<(Self, [Ends; 2])> {
        let (to_interactor, solution_out, interactor_in) = Lane::new(b'>', true)?;
        let (to_solution, interactor_out, solution_in) = Lane::new(b'<', false)?;
        let transcript = Transcript::default();
        let relay = Self {
            to_interactor,
            to_solution,
            transcript,
            accept_code,
            had_traffic: false,

            has_offered_more: false,
            interactor_saw_end: false,
            has_unread_input: false,
        };
        Ok((relay, [(solution_in, solution_out), (interactor_in, interactor_out)]))
    }

    pub fn sources_with_room(&self) -> impl Iterator<Item = &Source> {
        [&self.to_interactor, &self.to_solution].into_iter().filter_map(Lane::source_with_room)
    }

    pub fn sinks_with_backlog(&self) -> impl Iterator<Item = &Sink> {
        [&self.to_interactor, &self.to_solution].into_iter().filter_map(Lane::sink_with_backlog)
    }

    pub fn take_traffic(&mut self) -> bool {
        std::mem::take(&mut self.had_traffic)
    }

    /// Moves what can be moved, and passes on ends of input. `is_quiet` says that both sides are waiting.
    pub fn advance(&mut self, solution: &mut Party<'_>, interactor: &mut Party<'_>, is_quiet: bool) {
        let moved =
            self.to_interactor.carry(&mut self.transcript) | self.to_solution.carry(&mut self.transcript);
        self.had_traffic |= moved;
        if self.to_interactor.total > solution.output_limit() {
            solution.blame(Stop::Output);
        }
        if let Some(sink) = &self.to_solution.sink
            && !solution.has_ended()
            && (is_quiet || self.to_solution.is_drained())
        {
            self.has_unread_input = !moved && sink.has_unread();
        }
        if self.to_solution.is_drained() {
            self.to_solution.sink = None;
        }
        let has_failed = solution.has_ended() && !solution.ended_with(0);
        if interactor.has_ended() {
            if let Some(sink) = self.to_interactor.sink.take() {
                self.interactor_saw_end |= self.has_offered_more && !sink.was_left_unread();
            }
            if !interactor.ended_with(self.accept_code) && !self.interactor_saw_end {
                solution.stop(Stop::Rejected);
            }
        } else if self.to_interactor.is_drained() {
            let is_time =
                if has_failed { self.asks_for_more() } else { solution.has_ended() || (is_quiet && !moved) };
            if is_time {
                self.to_interactor.sink = None;
                self.interactor_saw_end = true;
            }
        }
    }

    /// A clock could not tell an interactor that waits for input from one that is slow to end.
    fn asks_for_more(&mut self) -> bool {
        let Some(sink) = self.to_interactor.sink.as_ref().filter(|sink| !sink.has_unread()) else {
            return false;
        };
        std::mem::replace(&mut self.has_offered_more, true) || sink.write(b"\n").is_err()
    }

    /// All of the report but the outcomes.
    pub fn finish(&mut self) -> Report {
        Report {
            outcomes: Vec::new(),
            transcript: std::mem::take(&mut self.transcript.tail),
            transcript_size: self.transcript.size,
            interactor_saw_end: self.interactor_saw_end,
            has_unread_input: self.has_unread_input,
        }
    }
}

/// One direction.
struct Lane {
    mark: u8,
    source: Option<Source>,
    sink: Option<Sink>,
    pending: Vec<u8>,
    total: u64,
}

impl Lane {
    /// Also gives the writer's end and the reader's end.
    fn new(mark: u8, keeps_far_end: bool) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let (source, writer) = io::pipe()?;
        let (reader, sink) = io::pipe()?;
        let far_end = keeps_far_end.then(|| reader.try_clone()).transpose()?;
        let (source, sink) = (Some(Source::new(source)?), Some(Sink::new(sink, far_end)?));
        Ok((Self { mark, source, sink, pending: Vec::new(), total: 0 }, writer, reader))
    }

    fn source_with_room(&self) -> Option<&Source> {
        if self.pending.len() < BACKLOG { self.source.as_ref() } else { None }
    }

    fn sink_with_backlog(&self) -> Option<&Sink> {
        if self.pending.is_empty() { None } else { self.sink.as_ref() }
    }

    fn is_drained(&self) -> bool {
        self.source.is_none() && self.pending.is_empty()
    }

    fn carry(&mut self, transcript: &mut Transcript) -> bool {
        let mut moved = false;
        if self.pending.len() < BACKLOG
            && let Some(source) = &self.source
        {
            let start = self.pending.len();
            match source.read(&mut self.pending) {
                Err(error) if must_wait(&error) => {}
                Ok(0) | Err(_) => self.source = None,
                Ok(count) => {
                    transcript.record(self.mark, &self.pending[start..]);
                    self.total += count as u64;
                    moved = true;
                }
            }
        }
        match self.sink_with_backlog().map(|sink| sink.write(&self.pending)) {
            Some(Err(error)) if must_wait(&error) => {}
            Some(Ok(count)) => {
                self.pending.drain(..count);
                moved = true;
            }
            // The reader has gone; what was meant for it is dropped.
            Some(Err(_)) | None => self.pending.clear(),
        }
        moved
    }
}

fn must_wait(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

#[derive(Default)]
struct Transcript {
    tail: Vec<u8>,
    size: u64,
    /// Whose line is unfinished.
    speaker: Option<u8>,
}

impl Transcript {
    fn record(&mut self, mark: u8, bytes: &[u8]) {
        let skipped = bytes.len().saturating_sub(TRANSCRIPT_TAIL);
        let before = self.tail.len();
        for line in bytes[skipped..].split_inclusive(|byte| *byte == b'\n') {
            if self.speaker != Some(mark) {
                self.tail.extend(self.speaker.map(|_| b'\n'));
                self.tail.extend([mark, b' ']);
            }
            match line.strip_suffix(b"\r\n") {
                Some(text) => self.tail.extend(text.iter().chain(b"\n")),
                None => self.tail.extend(line),
            }
            self.speaker = (!line.ends_with(b"\n")).then_some(mark);
        }
        self.size += (skipped + self.tail.len() - before) as u64;
        if self.tail.len() > 4 * TRANSCRIPT_TAIL {
            self.tail.drain(..self.tail.len() - TRANSCRIPT_TAIL);
        }
    }
}
