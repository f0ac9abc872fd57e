//! The console's size and modes.

use std::io::{self, IsTerminal, Read, Write};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{
    CONSOLE_MODE, CONSOLE_SCREEN_BUFFER_INFO, ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT, ENABLE_PROCESSED_INPUT,
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, GetConsoleScreenBufferInfo, SetConsoleMode,
};

use super::checked;

/// `None` when the stream is no terminal.
pub fn columns(stream: impl IsTerminal + AsRawHandle) -> Option<usize> {
    if !stream.is_terminal() {
        return None;
    }
    let mut screen = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the pointer is to a local.
    unsafe { GetConsoleScreenBufferInfo(stream.as_raw_handle(), &mut screen) };
    match screen.srWindow.Right - screen.srWindow.Left {
        last @ 1.. => Some(last as usize + 1),
        _ => Some(80),
    }
}

/// Gives the mode as it was.
fn change_mode(
    stream: &impl AsRawHandle,
    change: impl Fn(CONSOLE_MODE) -> CONSOLE_MODE,
) -> io::Result<CONSOLE_MODE> {
    let mut mode = 0;
    // SAFETY: the only pointer is to a local.
    unsafe {
        checked(GetConsoleMode(stream.as_raw_handle(), &mut mode))?;
        checked(SetConsoleMode(stream.as_raw_handle(), change(mode)))?;
    }
    Ok(mode)
}

/// The classic console prints colour codes as they are, until it is asked not to.
pub(super) fn allow_escapes() {
    let _ = change_mode(&io::stdout(), |mode| mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    let _ = change_mode(&io::stderr(), |mode| mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/// While this lives, stdin gives each key as it is pressed, Ctrl-C too.
pub struct KeyByKey(CONSOLE_MODE);

impl KeyByKey {
    pub fn start() -> io::Result<Self> {
        change_mode(&io::stdin(), |mode| {
            mode & !(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT | ENABLE_PROCESSED_INPUT)
        })
        .map(Self)
    }

    /// The bytes of the keys. A console echoes only whole lines, so that is done here; and its Enter is a CR.
    pub fn keys(&self) -> impl Iterator<Item = io::Result<u8>> {
        let mut previous = 0;
        io::stdin().lock().bytes().filter_map(move |key| {
            let Ok(byte) = key else { return Some(key) };
            let byte = match (std::mem::replace(&mut previous, byte), byte) {
                (b'\r', b'\n') => return None,
                (_, b'\r') => b'\n',
                _ => byte,
            };
            if !byte.is_ascii_control() || byte.is_ascii_whitespace() {
                let _ = io::stderr().write_all(&[byte]);
            }
            Some(Ok(byte))
        })
    }
}

impl Drop for KeyByKey {
    fn drop(&mut self) {
        let _ = change_mode(&io::stdin(), |_| self.0);
    }
}
