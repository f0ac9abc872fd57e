//! A ready-made program, given as `--command`.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::includes::included_files;
use super::{Builder, Program};
use crate::cache::Key;
use crate::config::Language;
use crate::diagnostic::{Result, absolute};
use crate::exec::Access;

impl Builder {
    /// The program runs in a scratch folder, so each word that names a file is made absolute, and readable.
    pub(super) fn ready_made(&self, words: &[String], mut access: Access) -> Result<Program> {
        let here = absolute(Path::new("."));
        let tool = self.tools.find(&words[0], &here, "")?;
        let mut argv = vec![OsString::from(&tool.path)];
        for word in &words[1..] {
            let path = absolute(Path::new(word));
            if word.is_empty() || !path.exists() {
                argv.push(word.into());
                continue;
            }
            access.read(&path);
            if let Some(language) = self.settings.languages.of_file(&path) {
                let modules = included_files(&path, language.syntax, &[]).files;
                modules
                    .iter()
                    .filter(|module| self.settings.languages.of_file(module).is_some())
                    .for_each(|module| access.read(module));
                path.parent().into_iter().for_each(|dir| access.list(dir));
            }
            argv.push(path.into());
        }
        // A runtime that a language uses needs the same room, and fails in the same words.
        let known = self
            .settings
            .languages
            .all()
            .find(|language| tool.path.with_extension("").ends_with(&language.run[0]));
        let language = Language {
            name: "command".into(),
            memory_bonus: known.map_or(0, |language| language.memory_bonus),
            out_of_memory: known.map(|language| language.out_of_memory.clone()).unwrap_or_default(),
            ..Language::default()
        };
        let id = Key::new("command").with_all(words).name();
        Ok(Program::of_command(id, words.join(" "), Arc::new(language), argv, &[&tool], access))
    }
}
