//! Landlock rulesets: which files a program may touch, and that it signals only its own processes.

use std::io;
use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
};

use crate::sys::{Grant, Right};

/// The kernel's Landlock version; 0 when it has none.
pub fn abi() -> i64 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the kernel reads no attributes.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0, ASK_FOR_VERSION) }
        .max(0)
}

pub struct Ruleset {
    pub fd: OwnedFd,
    _held_open: Vec<PathFd>,
}

/// A rule belongs to an inode. On 9P, which is `/mnt/c` under WSL 2, a file that nobody holds open gets a new one.
fn has_passing_inode(file: &PathFd) -> bool {
    const V9FS_MAGIC: rustix::fs::FsWord = 0x0102_1997;
    rustix::fs::fstatfs(file).is_ok_and(|system| system.f_type == V9FS_MAGIC)
}

/// A ruleset that allows only the grants. Those whose path does not exist are passed over.
pub fn build_ruleset(grants: &[Grant]) -> io::Result<Ruleset> {
    let mut held_open = Vec::new();
    let mut build = || -> Result<Option<OwnedFd>, RulesetError> {
        let everything = AccessFs::from_all(ABI::V6);
        let mut ruleset = landlock::Ruleset::default()
            .handle_access(everything)?
            .scope(Scope::from_all(ABI::V6))?
            .create()?;
        for grant in grants {
            let access = match grant.right {
                Right::List => AccessFs::ReadDir.into(),
                Right::Read => AccessFs::from_read(ABI::V6),
                Right::Write => everything & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev),
            };
            if let Ok(fd) = PathFd::new(&grant.path) {
                ruleset = ruleset.add_rule(PathBeneath::new(&fd, access))?;
                held_open.extend(has_passing_inode(&fd).then_some(fd));
            }
        }
        Ok(ruleset.into())
    };
    let fd =
        build().map_err(io::Error::other)?.ok_or_else(|| io::Error::other("the kernel has no Landlock"))?;
    Ok(Ruleset { fd, _held_open: held_open })
}
