//! Reading and writing the user's files: encodings, size limits, archives, and writes that lose nothing.

pub mod archive;
mod atomic;
mod data;
mod decode;
mod listing;

pub use atomic::{PendingFile, write_new};
pub use data::{MAX_HELD_BYTES, Reader, clean, copy_clean, open, open_decoded, read, read_stdin, size, tidy};
pub use decode::{Encoding, MAX_SETTINGS_BYTES, decode, read_limited, read_text};
pub use listing::{children, files_below, is_litter, natural_order, readable_below};
