//! Files of our own that stand in for what a compiler lacks.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use crate::cache::no_room;
use crate::diagnostic::Result;

/// In a build's folder.
pub const FOLDER: &str = "supplied";

#[derive(Clone, Copy, PartialEq)]
pub enum Supply {
    /// A `tmpfile` that works in the sandbox.
    Tmpfile,
    /// What code that was written for GCC's library counts on, for Clang's.
    GccLibrary,
    /// The same, for code that uses GCC's helpers without including `bits/stdc++.h`.
    GccHelpers,
    /// What the run-time checks call when one fails.
    Checks,
}

/// libstdc++ still has these, and GCC only warns of narrowing.
const AS_GCC: [&str; 5] = [
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE",
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION",
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS",
    "-Wno-c++11-narrowing",
    "-Wno-register",
];

impl Supply {
    /// Writes the files, and adds to the compiler's flags and sources.
    pub fn add(self, root: &Path, flags: &mut Vec<OsString>, sources: &mut Vec<OsString>) -> Result<()> {
        let dir = root.join(FOLDER);
        let write = |name: &str, text: &str| -> Result<OsString> {
            let path = dir.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&dir))
                .and_then(|()| fs::write(&path, text))
                .map_err(no_room)?;
            Ok(path.into())
        };
        match self {
            Self::Tmpfile => sources.push(write("tmpfile.c", include_str!("tmpfile.c"))?),
            Self::GccLibrary => {
                write("bits/stdc++.h", include_str!("stdc++.h"))?;
                flags.extend(["-idirafter".into(), dir.as_os_str().into()]);
                flags.extend(AS_GCC.map(Into::into));
            }
            Self::GccHelpers => {
                flags.extend(["-include".into(), write("helpers.h", include_str!("stdc++.h"))?])
            }
            Self::Checks => {
                sources.push(write("checks.c", include_str!("checks.c"))?);
                // The compiler asks the linker for this library, so there must be an empty one.
                write("libubsan.a", "!<arch>\n")?;
                flags.extend(["-L".into(), dir.as_os_str().into()]);
            }
        }
        Ok(())
    }
}
