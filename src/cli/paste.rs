//! Reads stdin. A terminal's own line editing would cut each line at 4 KiB in silence, so it is turned off.

use std::io::{self, IsTerminal};

use unicode_width::UnicodeWidthStr;

use super::Console;
use crate::commands::add::Stdin;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::read_stdin;
use crate::sys::terminal::KeyByKey;

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const CTRL_U: u8 = 0x15;
const CTRL_W: u8 = 0x17;
const CTRL_Z: u8 = 0x1A;
const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7F;
/// What Linux leaves of a Ctrl-D that was typed before line editing went off.
const EARLY_CTRL_D: u8 = 0;

impl Stdin for Console {
    fn read(&self, what: &str) -> Result<Vec<u8>> {
        paste(what, self)
    }

    fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }
}

fn paste(what: &str, console: &Console) -> Result<Vec<u8>> {
    if !io::stdin().is_terminal() {
        return read_stdin();
    }
    let terminal = KeyByKey::start()?;
    console.aside(&format!("Paste the {what}, then press Ctrl-D:"));
    let mut pasted = Vec::new();
    for key in terminal.keys() {
        match key? {
            CTRL_C => {
                console.aside("");
                return Err(Diagnostic::interrupted());
            }
            CTRL_D | EARLY_CTRL_D => break,
            key @ (BACKSPACE | DELETE | CTRL_W | CTRL_U) => console.rub_out(erase(&mut pasted, key)),
            CTRL_Z => {}
            byte => pasted.push(byte),
        }
    }
    if pasted.last().is_some_and(|last| *last != b'\n') {
        console.aside("");
    }
    Ok(pasted)
}

/// Takes back the last character, word or line. Gives the columns that it took.
fn erase(text: &mut Vec<u8>, key: u8) -> usize {
    let line_start = memchr::memrchr(b'\n', text).map_or(0, |end| end + 1);
    let line = &text[line_start..];
    let kept = match key {
        CTRL_U => None,
        CTRL_W => line.trim_ascii_end().iter().rposition(u8::is_ascii_whitespace).map(|space| space + 1),
        _ => line.iter().rposition(|byte| byte & 0xC0 != 0x80),
    };
    String::from_utf8_lossy(&text.split_off(line_start + kept.unwrap_or(0))).width()
}
