//! `judge add`: from files, folders and zips to valid tests with right answers.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use super::store::{Name, Saved, Store, fingerprint};
use crate::cache::Cache;
use crate::compare;
use crate::diagnostic::{Diagnostic, Result, file_stem, lower_extension, shown};
use crate::engine::{Case, Kit};
use crate::exec::{Capture, Runner};
use crate::files::{self, MAX_HELD_BYTES, archive, read_limited};
use crate::formats::{answers_among, tests_below};
use crate::model::{Data, Diff, Layout};

/// A test as the user gave it.
pub struct Offered {
    /// Where it came from, for messages.
    pub origin: String,
    pub name: Name,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

pub enum Outcome {
    Saved(Saved),
    /// The given answer is not the one that the reference gives, or that the same input has already.
    Disputed {
        by: String,
        diff: Option<Diff>,
    },
}

#[derive(Clone, Copy)]
pub struct Manner {
    pub is_raw: bool,
    pub is_forced: bool,
    /// A given answer replaces that of the test which has this input already.
    pub may_correct: bool,
}

pub fn gather(paths: &[PathBuf], cache: &Cache) -> Result<Vec<Offered>> {
    let pairs = answers_among(paths);
    let answer_of = |path: &Path| pairs.iter().find(|(input, _)| input == path).map(|(_, answer)| answer);
    let mut offered = Vec::new();
    for path in paths.iter().filter(|path| pairs.iter().all(|(_, answer)| answer != *path)) {
        if path.is_dir() {
            offered.extend(from_folder(path, path)?);
        } else if archive::is_archive(path) {
            let unpacked = cache.begin()?;
            archive::unpack(path, &unpacked.files(), archive::MAX_TESTS_BYTES)?;
            offered.extend(from_folder(&unpacked.files(), path)?);
        } else {
            let answer = answer_of(path).map(|answer| read_limited(answer, MAX_HELD_BYTES)).transpose()?;
            let name = Name::Like(file_stem(path).trim_start_matches('.').to_owned());
            offered.push(Offered {
                origin: shown(path),
                name,
                input: read_limited(path, MAX_HELD_BYTES)?,
                answer,
            });
        }
    }
    Ok(offered)
}

/// Inputs with their answers; or, if no name says which is which, every file as an input.
fn from_folder(dir: &Path, named_as: &Path) -> Result<Vec<Offered>> {
    let mut found: Vec<(String, Data, Option<Data>)> = tests_below(dir)?
        .into_iter()
        .filter_map(|test| Some((test.name.clone(), test.stored_input()?.clone(), test.answer)))
        .collect();
    let all = files::files_below(dir, |_| true)?;
    let (answers, is_all_inputs): (HashMap<_, _>, _) =
        (answers_among(&all).into_iter().collect(), found.is_empty());
    let used = found.iter().flat_map(|(_, input, answer)| answer.iter().chain([input]));
    let used: HashSet<PathBuf> = used.filter_map(Data::path).map(Path::to_owned).collect();
    for path in all.iter().filter(|path| !used.contains(*path)) {
        let answer = answers.get(path).filter(|answer| !used.contains(*answer));
        let is_input = match lower_extension(path).as_str() {
            "a" | "ans" | "out" | "md" => false,
            extension => is_all_inputs || (answer.is_some() && matches!(extension, "" | "txt")),
        };
        found.extend(
            is_input.then(|| (file_stem(path), Data::File(path.clone()), answer.cloned().map(Data::File))),
        );
    }
    // A zip usually wraps its files in one folder, which is no group.
    let wrapper = found.first().and_then(|(name, ..)| Some(name[..=name.find('/')?].to_owned()));
    let wrapper = wrapper
        .filter(|wrapper| found.iter().all(|(name, ..)| name.starts_with(wrapper)))
        .unwrap_or_default();
    let offered = found.into_iter().map(|(name, input, answer)| {
        let inner = input.path().and_then(|path| path.strip_prefix(dir).ok()).unwrap_or(dir);
        let (origin, name) = (shown(&named_as.join(inner)), Name::Like(name[wrapper.len()..].to_owned()));
        Ok(Offered {
            origin,
            name,
            input: files::read(&input)?,
            answer: answer.as_ref().map(files::read).transpose()?,
        })
    });
    match offered.collect::<Result<Vec<_>>>()? {
        none if none.is_empty() => Err(Diagnostic::new("there are no inputs in it").file(named_as)),
        some => Ok(some),
    }
}

/// Validates one test, finds its answer, and hands it to the store.
pub fn add(
    kit: &Kit<'_>,
    runner: &mut Runner,
    store: &mut Store<'_>,
    offered: Offered,
    manner: Manner,
) -> Result<Outcome> {
    let Offered { origin, name, input, answer } = offered;
    let problem = kit.panel.problem;
    let test = &problem.new_test(&store.wanted(&name));
    let checked = if manner.is_raw {
        let as_read = kit.panel.read(&input.clone().into())?;
        kit.objection(runner, &as_read, test)?.map_or(Ok(input), Err)
    } else if input.trim_ascii().is_empty() {
        Err(Diagnostic::new("the input is empty").help("if it is meant to be, add it with --raw"))
    } else {
        kit.tidied(runner, input, test)?
    };
    let input = checked.map_err(|objection| objection.named(&origin))?;
    let rules = test.comparison.unwrap_or(problem.grading.comparison);
    let is_exact = rules.layout == Layout::Exact;
    let given = answer.map(|answer| if manner.is_raw || is_exact { answer } else { files::tidy(&answer) });
    let data = Data::from(input.clone());
    let twin = store.twin(&name, &input).and_then(|twin| Some((twin, twin.answer.as_ref()?)));
    let known = match (kit.answer(runner, test, &data)?, twin) {
        (Some(answer), _) => Some((answer, "the reference".to_owned())),
        (None, Some((twin, answer))) => {
            Some((files::clean(answer)?, format!("the test {}, which has the same input,", twin.name)))
        }
        (None, None) => None,
    };
    if let (Some(given), Some((known, by)), false) = (&given, &known, manner.is_forced) {
        let case = Case { test, input: data, answer: Some(known.clone().into()) };
        if !kit.panel.accepts(runner, &case, &Capture::holding(given)?)? {
            let (known, given) = (&mut Cursor::new(known), &mut Cursor::new(given));
            let diff = compare::compare(known, given, &rules)?
                .map(|mismatch| compare::diff(known, given, &mismatch, &rules))
                .transpose()?;
            return Ok(Outcome::Disputed { by: by.clone(), diff });
        }
    }
    if let Some((given, (twin, old))) = given.as_ref().zip(twin).filter(|_| manner.may_correct)
        && fingerprint(given) != fingerprint(&files::read(old)?)
        && let Some(saved) = store.replace_answer(twin, given.clone())
    {
        return Ok(Outcome::Saved(saved));
    }
    let answer = given.or(known.map(|(answer, _)| answer)).or((!problem.needs_answers()).then(Vec::new));
    let answer = answer.ok_or_else(|| {
        Diagnostic::new("there is no reference to answer this input")
            .named(&origin)
            .help("give the answer with --answer FILE")
    })?;
    store.add(&name, input, answer).map(Outcome::Saved)
}
