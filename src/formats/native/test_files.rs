//! The files in `tests/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result, file_name, lower_extension, shown, slashed};
use crate::files::{files_below, recover};
use crate::formats::{
    nearby::{rival_answer, tests_below},
    sort_tests,
};
use crate::model::{Data, Problem, Test, text};

/// Adds `NAME.in` with `NAME.ans` or `NAME.out`: samples first, then in natural order.
pub fn add_tests(problem: &mut Problem, dir: &Path) -> Result<()> {
    problem.secrets.push(dir.to_owned());
    if dir.symlink_metadata().is_err() {
        return Ok(());
    }
    recover(dir);
    let mut found: BTreeMap<String, [Option<PathBuf>; 3]> = BTreeMap::new();
    let mut ignored = Vec::new();
    for path in files_below(dir, |_| true)? {
        let name = text::composed(&slashed(&path.strip_prefix(dir).unwrap_or(&path).with_extension("")));
        match ["in", "ans", "out"].iter().position(|extension| lower_extension(&path) == *extension) {
            Some(role) => {
                if let Some(twin) = found.entry(name).or_default()[role].replace(path.clone()) {
                    return Err(Diagnostic::new(format!("this names the same test as {}", file_name(&twin)))
                        .file(&path)
                        .help("rename one of them"));
                }
            }
            None if lower_extension(&path) == "md" => {}
            None => ignored.push(file_name(&path)),
        }
    }
    let mut tests = Vec::with_capacity(found.len());
    for (name, [input, answer, output]) in found {
        problem
            .warnings
            .extend(answer.as_ref().zip(output.as_ref()).and_then(|(used, other)| rival_answer(used, other)));
        let answer = answer.or(output);
        let Some(input) = input else {
            let error = Diagnostic::new("this answer has no input").file(&answer.unwrap_or_default());
            return Err(error.help(format!("add {name}.in beside it, or remove it")));
        };
        // A link may lead out of the folder.
        problem.secrets.extend(answer.iter().filter(|answer| answer.is_symlink()).cloned());
        tests.push(Test::new(text::visible(name), Data::File(input), answer.map(Data::File)));
    }
    if tests.is_empty() && !ignored.is_empty() {
        tests = tests_below(dir)?;
    } else if !ignored.is_empty() {
        let names = text::visible(text::listed(ignored, 5));
        problem.warnings.push(format!(
            "{}: not used, because a test is NAME.in with NAME.ans or NAME.out: {names}",
            shown(dir)
        ));
    }
    sort_tests(&mut tests);
    problem.tests.extend(tests);
    Ok(())
}
