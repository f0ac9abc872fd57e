//! Class-data sharing for `javac`, which spends a third of a small build on loading its own classes.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use super::Builder;
use super::compile::{CompilerAccess, Job};
use crate::cache::{Entry, no_room};
use crate::diagnostic::Result;
use crate::exec::Runner;

const ARCHIVE: &str = "classes.jsa";
/// Makes the compiler load what a usual solution needs: generics, lambdas and joined strings.
const SAMPLE: &str = "import java.util.*;
class Sample { static String of(List<Integer> list) { list.sort((a, b) -> a - b); return \"\" + list; } }";

pub struct ClassArchive(Entry);

impl ClassArchive {
    pub fn path(&self) -> PathBuf {
        self.0.files().join(ARCHIVE)
    }

    /// A JVM that cannot use the archive starts without it, and says nothing.
    pub fn flags(&self) -> [OsString; 2] {
        ["-J-Xlog:disable".into(), jvm_option("SharedArchiveFile", self.path())]
    }
}

fn jvm_option(name: &str, path: PathBuf) -> OsString {
    [format!("-J-XX:{name}=").into(), path.into_os_string()].into_iter().collect()
}

impl Builder {
    /// `None` where the JVM cannot make one, as before Java 13. That is remembered too.
    pub(super) fn class_archive(&self, job: &Job<'_>, runner: &mut Runner) -> Result<Option<ClassArchive>> {
        if !job.unit.language.class_archive {
            return Ok(None);
        }
        let key = job.key("class archive");
        let entry = match self.cache.find(&key, |()| true) {
            Some((entry, ())) => entry,
            None if self.claim(&key) => self.cache.publish(&key, self.record_classes(job, runner)?, &()),
            None => return Ok(None),
        };
        Ok(Some(ClassArchive(entry)).filter(|archive| archive.path().is_file()))
    }

    fn record_classes(&self, job: &Job<'_>, runner: &mut Runner) -> Result<Entry> {
        let entry = self.cache.begin()?;
        let root = entry.files();
        let (sample, archive) = (root.join("Sample.java"), root.join(ARCHIVE));
        fs::write(&sample, SAMPLE).map_err(no_room)?;
        let flags =
            job.flags.iter().map(Into::into).chain([jvm_option("ArchiveClassesAtExit", archive.clone())]);
        let values = job.values(&root).with_list("flags", flags).with("sources", sample);
        if self.run_compiler(job, &values, &root, &[], CompilerAccess::OwnFiles, runner)?.outcome.exit_code()
            != Some(0)
        {
            let _ = fs::remove_file(archive);
        }
        Ok(entry)
    }
}
