//! Landlock rulesets: which files a program may touch, and that it signals only its own processes.

use std::io;
use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
};

use crate::sys::{Grant, Right};

/// The kernel's Landlock version; 0 when it has none.
pub fn abi() -> i64 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the kernel reads no attributes.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0, ASK_FOR_VERSION) }
        .max(0)
}

/// A ruleset that allows only the grants. Those whose path does not exist are passed over.
pub fn build_ruleset(grants: &[Grant]) -> io::Result<OwnedFd> {
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let everything = AccessFs::from_all(ABI::V6);
        let mut ruleset =
            Ruleset::default().handle_access(everything)?.scope(Scope::from_all(ABI::V6))?.create()?;
        for grant in grants {
            let access = match grant.right {
                Right::List => AccessFs::ReadDir.into(),
                Right::Read => AccessFs::from_read(ABI::V6),
                Right::Write => everything & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev),
            };
            if let Ok(fd) = PathFd::new(&grant.path) {
                ruleset = ruleset.add_rule(PathBeneath::new(fd, access))?;
            }
        }
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)?.ok_or_else(|| io::Error::other("the kernel has no Landlock"))
}
