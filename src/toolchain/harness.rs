//! Puts what calls a solution into its unit: the problem's grader, or a driver for its function.

use std::collections::BTreeMap;
use std::path::Path;

use super::step::failed_with;
use super::unit::{HEADER_EXTENSIONS, SourceFile, Unit};
use crate::config::{Languages, Syntax};
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, lower_extension};
use crate::exec::Finished;
use crate::function::{self, DRIVER, SOLUTION};
use crate::model::{Harness, Source, text};

impl Unit {
    pub(super) fn join(&mut self, source: &Source, harness: &Harness, languages: &Languages) -> Result<()> {
        let joined = match harness.graders.is_empty() {
            true => self.join_driver(harness),
            false => self.join_grader(source, harness, languages),
        };
        joined.map_err(|error| error.within(&source.path))
    }

    fn join_driver(&mut self, harness: &Harness) -> Result<()> {
        let text = self.main_text().into_owned();
        let Some(function) = function::find(&text, &self.language, harness.call.as_ref())? else {
            return Ok(());
        };
        let others = self.files.iter().filter(|(path, _)| **path != self.main);
        let others: String = others.map(|(_, file)| String::from_utf8_lossy(&file.adapted)).collect();
        let joined = function.join(&text, &others);
        self.rename(self.main.clone(), &format!("{SOLUTION}.{}", joined.extension));
        let is_included = self.language.syntax != Syntax::Java;
        if let Some(own) = self.files.get_mut(&self.main) {
            (own.adapted, own.is_compiled) = (joined.solution.into(), !is_included);
        }
        let path = self.main.with_file_name(format!("{DRIVER}.{}", joined.extension));
        let driver = SourceFile {
            origin: path.clone(),
            saved: Vec::new(),
            adapted: joined.driver.into(),
            is_compiled: true,
        };
        self.files.insert(path.clone(), driver);
        self.called = Some(std::mem::replace(&mut self.main, path));
        self.function = Some(function.into());
        Ok(())
    }

    /// LeetCode builds C++23, where a lambda can take itself as `this`.
    pub(super) fn needs_cpp23(&self) -> bool {
        self.function.is_some() && self.language.syntax == Syntax::C && self.mentions("this auto")
    }

    /// A compiler that lacks what the site's has says nothing of the solution.
    pub(super) fn check_compiler(&self, finished: &Finished) -> Result<()> {
        let signs = ["before ‘this’", "before 'this'", "expected parameter declarator"];
        let (lack, help) = if failed_with(finished, &signs) && self.needs_cpp23() {
            ("does not know C++23's `this auto`", "install G++ 14 or later, and put it first on PATH")
        } else if self.function.is_some() && failed_with(finished, &["capture of variably-modified type"]) {
            // The sites build with Clang, which can.
            ("cannot capture an array like `int a[n][m]` in a lambda", "use a `vector`, or build with Clang")
        } else if self.function.is_some()
            && failed_with(finished, &["`rand`"])
            && self.mentions("rand::")
            && self.language.crates.is_empty()
        {
            (
                "lacks the crate `rand`, which LeetCode has",
                "list it under [languages.rust.crates] in judge.toml",
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(format!("it cannot be judged, because this compiler {lack}")).help(help))
    }

    fn join_grader(&mut self, source: &Source, harness: &Harness, languages: &Languages) -> Result<()> {
        let language = self.language.clone();
        let language_of = |path: &Path| languages.of_file(path).map(|known| known.package_name());
        let mut graders: Vec<&Path> = harness.graders.iter().map(|path| &**path).collect();
        graders.retain(|path| language_of(path) == Some(language.package_name()));
        graders.sort_by_key(|path| !file_stem(path).eq_ignore_ascii_case("grader"));
        // A reference may read the input by itself, and so may a solution in a language that has no grader.
        if (source.is_tool || graders.is_empty()) && function::is_program(&self.main_text(), &language) {
            return Ok(());
        }
        let Some(first) = graders.first() else {
            let known = text::listed(harness.graders.iter().filter_map(|path| language_of(path)), 8);
            return Err(Diagnostic::new(format!("this problem has no grader for {}", language.name))
                .help(format!("it has one for {known}; use that language, or add a grader for this one")));
        };
        let own = self.main.clone();
        let is_header = |path: &&Path| {
            language.syntax == Syntax::C && HEADER_EXTENSIONS.contains(&&*lower_extension(path))
        };
        let headers = harness.graders.iter().map(|path| &**path).filter(is_header);
        for path in headers.chain(graders.iter().copied()) {
            self.add(own.with_file_name(file_name(path)), path, !is_header(&path), true, &BTreeMap::new())?;
        }
        self.main = own.with_file_name(file_name(first));
        if matches!(language.syntax, Syntax::Python | Syntax::JavaScript | Syntax::Rust) {
            // These import it by name, which at the IOI is the task's.
            let imports = format!(
                r#"(?m)^\s*(?:import|from|mod) +{0}\b|["']\./{0}\b"#,
                regex::escape(&harness.problem)
            );
            let is_named =
                regex::Regex::new(&imports).is_ok_and(|imports| imports.is_match(&self.main_text()));
            let name = format!(
                "{}.{}",
                if is_named { &harness.problem } else { "solution" },
                lower_extension(first)
            );
            self.rename(own.clone(), &name);
            self.called = Some(own.with_file_name(name));
        } else {
            self.called = Some(own);
        }
        Ok(())
    }
}
