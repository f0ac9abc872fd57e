//! Splits a stream into tokens and the white space before each.

use std::io::{self, SeekFrom};

use super::{common_prefix, fill, window};
use crate::files::{BOM, Reader};
use crate::model::{Comparison, Layout, text};

const BUFFER: usize = 1 << 16;

/// A token or a gap of any length: its first bytes, and a hash of the rest.
#[derive(Default)]
pub struct Piece {
    head: Vec<u8>,
    rest: Option<Box<blake3::Hasher>>,
}

impl Piece {
    const HEAD: usize = 1 << 20;
    const SHOWN: usize = 40;

    pub fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    pub fn whole(&self) -> Option<&[u8]> {
        self.rest.is_none().then_some(&self.head)
    }

    pub fn matches(&self, other: &Self, ignore_case: bool) -> bool {
        let digest = |piece: &Self| piece.rest.as_ref().map(|rest| rest.finalize());
        (self.head == other.head || (ignore_case && self.head.eq_ignore_ascii_case(&other.head)))
            && digest(self) == digest(other)
    }

    /// The length of what the two start with, in whole characters.
    pub fn common_start(&self, other: &Self) -> usize {
        text::whole_characters(&self.head[..common_prefix(&self.head, &other.head)]).len()
    }

    /// Enough to show the byte at `focus`.
    pub fn shown(&self, focus: usize) -> String {
        let start = focus.saturating_sub(Self::SHOWN / 4).min(self.head.len());
        let end = self.head.len().min(start + Self::SHOWN);
        window(&self.head[start..end], start > 0, end < self.head.len() || self.rest.is_some())
    }

    fn clear(&mut self) {
        self.head.clear();
        self.rest = None;
    }

    #[inline]
    fn push(&mut self, bytes: &[u8], ignore_case: bool) {
        let (head, rest) = bytes.split_at(bytes.len().min(Self::HEAD - self.head.len()));
        self.head.extend_from_slice(head);
        if !rest.is_empty() {
            let hasher = self.rest.get_or_insert_default();
            if ignore_case {
                hasher.update(&rest.to_ascii_lowercase())
            } else {
                hasher.update(rest)
            };
        }
    }
}

pub struct Scanner<'a> {
    reader: &'a mut dyn Reader,
    rules: Comparison,
    buffer: Vec<u8>,
    position: usize,
    /// The stream offset of the buffer's first byte.
    base: u64,
    /// Empty at the end of the stream.
    pub token: Piece,
    pub token_start: u64,
    /// The white space before the token; in `lines`, only that on the token's own line.
    pub gap: Piece,
    pub line_breaks: u64,
    gap_start: u64,
    /// Where the first few lines after `gap_start` begin.
    line_starts: Vec<u64>,
}

impl<'a> Scanner<'a> {
    pub fn new(reader: &'a mut dyn Reader, start: u64, rules: &Comparison) -> io::Result<Self> {
        reader.seek(SeekFrom::Start(start))?;
        let mut scanner = Self {
            reader,
            rules: *rules,
            buffer: Vec::new(),
            position: 0,
            base: start,
            token: Piece::default(),
            token_start: start,
            gap: Piece::default(),
            line_breaks: 0,
            gap_start: start,
            line_starts: Vec::new(),
        };
        if start == 0 && !rules.raw && scanner.ahead()?.starts_with(BOM) {
            scanner.position = 3;
        }
        Ok(scanner)
    }

    /// The size of the gap, if a line break counts as a space.
    pub fn gap_width(&self) -> u64 {
        self.line_breaks + self.gap.head.len() as u64
    }

    /// The offset of that byte of the gap.
    pub fn in_gap(&self, index: usize) -> u64 {
        self.token_start - (self.gap.head.len() - index) as u64
    }

    /// The offset just past that many line breaks of the gap.
    pub fn after_line_breaks(&self, count: u64) -> u64 {
        match count.checked_sub(1) {
            None => self.gap_start,
            Some(index) => self.line_starts.get(index as usize).copied().unwrap_or(self.token_start),
        }
    }

    pub fn advance(&mut self) -> io::Result<()> {
        self.read_gap()?;
        self.token.clear();
        self.token_start = self.offset();
        loop {
            self.ahead()?;
            let ahead = &self.buffer[self.position..];
            // Other control characters are part of a token, but are rare enough to take one at a time.
            let length = match ahead.iter().position(|byte| *byte <= b' ').unwrap_or(ahead.len()) {
                0 if ahead.is_empty() || is_separator(ahead, self.rules.layout) => return Ok(()),
                length => length.max(1),
            };
            self.token.push(&ahead[..length], self.rules.ignore_case);
            self.position += length;
        }
    }

    fn read_gap(&mut self) -> io::Result<()> {
        self.gap.clear();
        self.line_starts.clear();
        (self.line_breaks, self.gap_start) = (0, self.offset());
        let layout = self.rules.layout;
        while is_separator(self.ahead()?, layout) {
            let byte = self.buffer[self.position];
            self.position += 1;
            self.gap.push(&[byte], false);
            if byte == b'\n' {
                self.line_breaks += 1;
                if self.line_starts.len() < 64 {
                    self.line_starts.push(self.offset());
                }
                if matches!(layout, Layout::Lines | Layout::Flowing) {
                    self.gap.clear();
                }
            }
        }
        Ok(())
    }

    fn offset(&self) -> u64 {
        self.base + self.position as u64
    }

    /// The unread bytes: at least three, unless the stream ends first.
    #[inline]
    fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.buffer.len() - self.position < 3 {
            self.refill()?;
        }
        Ok(&self.buffer[self.position..])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.base = self.offset();
        self.buffer.drain(..std::mem::take(&mut self.position));
        let kept = self.buffer.len();
        // A short output should not pay for a large buffer.
        self.buffer.resize(kept + (self.base as usize).clamp(256, BUFFER), 0);
        let added = fill(self.reader, &mut self.buffer[kept..])?;
        self.buffer.truncate(kept + added);
        Ok(())
    }
}

fn is_separator(ahead: &[u8], layout: Layout) -> bool {
    match ahead {
        [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => true,
        [b'\r' | 0x0B | 0x0C, ..] => matches!(layout, Layout::Tokens | Layout::Exact),
        _ => false,
    }
}
