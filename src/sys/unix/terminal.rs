//! The terminal's size and modes.

use std::io::{self, IsTerminal, Read};
use std::os::fd::AsFd;

use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetwinsize, tcsetattr,
};

/// `None` when the stream is no terminal.
pub fn columns(stream: impl IsTerminal + AsFd) -> Option<usize> {
    if !stream.is_terminal() {
        return None;
    }
    match tcgetwinsize(&stream).map(|size| size.ws_col) {
        Ok(columns @ 1..) => Some(columns.into()),
        _ => Some(80),
    }
}

/// While this lives, stdin gives each key as it is pressed, Ctrl-C too.
pub struct KeyByKey(Termios);

impl KeyByKey {
    pub fn start() -> io::Result<Self> {
        let original = tcgetattr(io::stdin())?;
        let mut settings = original.clone();
        settings.local_modes -= LocalModes::ICANON | LocalModes::ISIG | LocalModes::ECHOCTL;
        settings.special_codes[SpecialCodeIndex::VMIN] = 1;
        settings.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &settings)?;
        Ok(Self(original))
    }

    /// The bytes of the keys, which the terminal echoes.
    pub fn keys(&self) -> impl Iterator<Item = io::Result<u8>> {
        io::stdin().lock().bytes()
    }
}

impl Drop for KeyByKey {
    fn drop(&mut self) {
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
    }
}
