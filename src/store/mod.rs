//! The one way that a test reaches a problem: valid, answered, no duplicate, and all or none.

mod duplicates;
mod naming;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use duplicates::fingerprint;
use duplicates::{Digests, KnownInputs};
pub use naming::Name;
use naming::Namer;

use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Capture, Runner};
use crate::files::{self, ENCODING_ADVICE, MAX_HELD_BYTES, Transaction};
use crate::function;
use crate::judge::{Case, Judge, Part};
use crate::model::{Data, Diff, Layout, Leniency, Problem, Test, show_bytes, text};
use crate::workers::Workers;

/// A test as the user gave it, or as a command made it.
pub struct NewTest {
    /// Where it came from, for messages.
    pub origin: String,
    pub name: Name,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// Keep the bytes as they are, and do not undo what pasting does.
    pub is_raw: bool,
}

/// What the new tests may replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    Nothing,
    /// A test of the same name. A given answer is kept even if the reference disputes it.
    Names,
    /// Also the answer of the test that has the same input.
    NamesAndAnswers,
}

pub enum Addition {
    Done(Vec<Added>),
    /// Nothing was written.
    Disputed(Dispute),
}

/// A given answer is not the one that the reference gives, or that the same input has already.
pub struct Dispute {
    pub origin: String,
    pub by: String,
    pub diff: Option<Diff>,
    /// Another test has the name that this one would get, and forcing it would replace that.
    pub namesake: Option<String>,
}

pub struct Added {
    pub origin: String,
    pub change: Change,
    /// The input and the answer, if they are new files.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub enum Change {
    /// The new input's file, or the answer that a test with this input lacked.
    Created(PathBuf),
    /// The input of the test that had this name, or the answer of the one that has this input.
    Replaced(PathBuf),
    /// The name of the test that has this input already.
    Duplicate(String),
}

pub struct TestStore<'a> {
    judge: &'a Judge,
    /// Has the tests that the new ones join: the judge's problem, or the tests beside a solution.
    home: &'a Problem,
    overwrite: Overwrite,
    namer: Namer<'a>,
    known: KnownInputs,
    /// By the name of each test that is yet to be written.
    new_answers: HashMap<String, Vec<u8>>,
    writes: Transaction,
}

impl<'a> TestStore<'a> {
    /// Fails at once if tests cannot be added there.
    pub fn open(judge: &'a Judge, home: &'a Problem, overwrite: Overwrite) -> Result<Self> {
        let namer = Namer::new(home, &judge.builder.settings.languages, overwrite != Overwrite::Nothing)?;
        Ok(Self {
            judge,
            home,
            overwrite,
            writes: Transaction::new(namer.dir),
            namer,
            known: KnownInputs::default(),
            new_answers: HashMap::new(),
        })
    }

    pub fn dir(&self) -> &Path {
        self.namer.dir
    }

    /// The arguments and the comparison that a test of this name would get.
    pub fn test_for(&self, name: &Name) -> Test {
        self.home.new_test(&self.namer.wanted(name))
    }

    /// Writes nothing unless every test is fit to be added.
    pub fn add(mut self, workers: &Workers, tests: Vec<NewTest>) -> Result<Addition> {
        self.judge.prepare(workers, &[Part::Reference, Part::Jury, Part::Validators])?;
        self.read_stored_inputs(&tests)?;
        let mut added = Vec::new();
        for test in tests {
            // Ctrl-C also ends whatever was writing to stdin, perhaps halfway.
            workers.cancel.check()?;
            match self.stage(&mut workers.runner(), test)? {
                Ok(one) => added.push(one),
                Err(dispute) => return Ok(Addition::Disputed(dispute)),
            }
        }
        workers.cancel.check()?;
        if added.iter().any(|one| !one.files.is_empty()) {
            self.keep_derived_tests();
        }
        self.writes.commit()?;
        Ok(Addition::Done(added))
    }

    /// A problem gets derived tests while it has only samples, and one more test must not end that.
    fn keep_derived_tests(&mut self) {
        let (home, sources) = (self.home, &self.judge.sources);
        let has_samples = !home.tests.is_empty()
            || sources.statement.as_ref().is_some_and(|statement| !statement.samples.is_empty());
        let is_needed = sources.has_stand_in_tests
            && has_samples
            && home.found_beside.is_none()
            && !home.has_unofficial_tests;
        if let Some(mark) = home
            .test_folder
            .stand_in_mark()
            .filter(|mark| is_needed && !mark.exists() && self.judge.inputs().has_format())
        {
            let text = "These tests began as samples, so `judge run` adds derived ones. Delete this file once they are a whole test set.\n";
            self.writes.create(&mark, text.into());
        }
    }

    /// Nothing is a duplicate of a test that is about to be replaced.
    fn read_stored_inputs(&mut self, new: &[NewTest]) -> Result<()> {
        for test in &self.home.tests {
            let Some(input) = test.stored_input() else { continue };
            if files::size(input) <= MAX_HELD_BYTES
                && !new.iter().any(|new| self.namer.replaces(&new.name, &test.name))
            {
                self.known.insert(Digests::of(self.judge, &self.judge.read(input)?), &test.name);
            }
        }
        Ok(())
    }

    fn stage(&mut self, runner: &mut Runner, new: NewTest) -> Result<std::result::Result<Added, Dispute>> {
        let NewTest { origin, name, input, answer, is_raw } = new;
        let (judge, test) = (self.judge, &self.test_for(&name));
        let mut warnings = Vec::new();
        if !is_raw {
            warnings.extend(
                [&input].into_iter().chain(&answer).find_map(|bytes| self.encoding_warning(&origin, bytes)),
            );
        }
        let with_blanks = if is_raw { None } else { files::unpasted(&input, judge.encoding()) };
        let input =
            self.valid_input(runner, test, input, is_raw).map_err(|error| error.within_text(&origin))?;
        let is_exact = judge.comparison(test, Leniency::default()).layout == Layout::Exact;
        let given = answer
            .map(|answer| if is_raw || is_exact { answer } else { files::tidy(&answer, judge.encoding()) });
        if let (Some(given), true) = (&given, judge.calls_functions() && !judge.problem.has_jury()) {
            function::check_answer(given).map_err(|error| error.named(format!("the answer of {origin}")))?;
        }
        let case = Case::new(test, input.clone());
        let digests = Digests::of(judge, &judge.read(&case.input)?);
        let twin_name = self.twin(test, digests, is_raw);
        let twin = twin_name.as_deref().and_then(|name| self.namer.stored.get(name).copied());
        let is_forced = given.is_some() && self.overwrite != Overwrite::Nothing;
        let known = if is_forced { None } else { self.known_answer(runner, &case, twin_name.as_deref())? };
        let case = Case { answer: known.as_ref().map(|(answer, _)| answer.clone().into()), ..case };
        if let Some((_, by)) = &known {
            let given = given.as_deref().map(Capture::holding);
            let is_confirmed =
                given.as_ref().map_or(Ok(false), |given| judge.accepts(runner, &case, given))?;
            if is_confirmed {
                judge.try_jury(runner, &case)?;
            } else if let Some(with_blanks) = with_blanks.filter(|text| text.as_bytes() != input) {
                self.check_blanks(runner, &case, with_blanks).map_err(|error| error.within_text(&origin))?;
            }
            if let (Some(given), false) = (given, is_confirmed) {
                let difference =
                    judge.difference(&case, &given, &judge.comparison(test, Leniency::default()))?;
                let diff = difference.map(|difference| judge.diff(&case, &given, &difference)).transpose()?;
                let namesake = if twin.is_none() { self.namer.namesake(&name) } else { None };
                return Ok(Err(Dispute { origin, by: by.clone(), diff, namesake }));
            }
        }
        if let (Some(given), Some(twin)) = (&given, twin)
            && let Some(change) = self.answer_twin(twin, given, known.is_some())?
        {
            return Ok(Ok(Added { origin, change, files: Vec::new(), warnings }));
        }
        let needs_answer = given.is_some() || judge.reference().is_some();
        let answer = match given.or(known.map(|(answer, _)| answer)) {
            Some(answer) => answer,
            None if !judge.problem.needs_answers() || judge.checks_without_answer(runner)? => Vec::new(),
            None => {
                let error = Diagnostic::new("there is no reference to answer this input").named(&origin);
                return Err(error.help("give the answer with --answer FILE"));
            }
        };
        self.namer.check(&name)?;
        let (change, files) = match twin_name {
            Some(twin) => (Change::Duplicate(twin), Vec::new()),
            None => self.create(&name, [input, answer], digests, needs_answer, &mut warnings)?,
        };
        Ok(Ok(Added { origin, change, files, warnings }))
    }

    fn create(
        &mut self,
        name: &Name,
        [input, answer]: [Vec<u8>; 2],
        digests: Digests,
        needs_answer: bool,
        warnings: &mut Vec<String>,
    ) -> Result<(Change, Vec<PathBuf>)> {
        let place = self.namer.take_place(name)?;
        let name = text::visible(&place.name);
        if answer.trim_ascii().is_empty() && needs_answer && self.judge.problem.needs_answers() {
            warnings.push(format!("the answer of {name} is empty"));
        }
        if self.home.is_outside_groups(&name) {
            warnings.push(format!(
                "{name} is in no group, so it is worth no points; move it into a group's folder"
            ));
        }
        self.known.insert(digests, &place.name);
        if self.judge.reference().is_none() {
            self.new_answers.insert(place.name.clone(), answer.clone());
        }
        for (path, contents) in [(&place.input, input), (&place.answer, answer)] {
            match self.overwrite {
                Overwrite::Nothing => self.writes.create(path, contents),
                Overwrite::Names | Overwrite::NamesAndAnswers => self.writes.replace(path, contents),
            }
        }
        let change = if place.input.exists() { Change::Replaced } else { Change::Created };
        Ok((change(place.input.clone()), vec![place.input, place.answer]))
    }

    fn valid_input(&self, runner: &mut Runner, test: &Test, input: Vec<u8>, is_raw: bool) -> Result<Vec<u8>> {
        if input.len() as u64 > MAX_HELD_BYTES {
            let (size, limit) = (show_bytes(input.len() as u64), show_bytes(MAX_HELD_BYTES));
            return Err(Diagnostic::new(format!("the input is {size}, and the limit is {limit}")));
        }
        if is_raw {
            return self.judge.validate(runner, &Case::new(test, input.clone()))?.map(|_| input);
        }
        if input.trim_ascii().is_empty() {
            return Err(Diagnostic::new("the input is empty").help("if it is meant to be, add it with --raw"));
        }
        self.judge.tidied(runner, test, input)?
    }

    /// Blanks at the ends of lines are mostly left by pasting, but in some problems they are data. The reference
    /// tells which: `tidy` has its answer without them.
    fn check_blanks(&self, runner: &mut Runner, tidy: &Case<'_>, with_blanks: String) -> Result<()> {
        let (judge, original) = (self.judge, Case::new(tidy.test, with_blanks.into_bytes()));
        if judge.validate(runner, &original)?.is_ok()
            && let Ok(Some(answer)) = judge.try_to_answer(runner, &original, None)?
            && !judge.accepts(runner, tidy, &Capture::holding(&answer))?
        {
            return Err(Diagnostic::new("it has blanks at the end of a line, or blank lines at its end, and they change the reference's answer")
                .help("remove them, or keep them with --raw"));
        }
        Ok(())
    }

    fn encoding_warning(&self, origin: &str, bytes: &[u8]) -> Option<String> {
        let decoded = files::decode(bytes, self.judge.encoding());
        let treatment = if decoded.is_doubtful {
            "is not UTF-8, and its bytes were kept as they are; if it is text"
        } else if decoded.is_assumed {
            "was read as CP949; if it is in another encoding"
        } else {
            return None;
        };
        Some(format!("{origin} {treatment}, {ENCODING_ADVICE}"))
    }

    /// The name of a test that has this input. Groups with points often repeat each other's tests on purpose.
    fn twin(&self, test: &Test, digests: Digests, is_raw: bool) -> Option<String> {
        let group = self.home.group_of(&test.name);
        let mut twins = self.known.tests_with(digests, is_raw);
        twins.find(|twin| group.is_none() || self.home.group_of(twin) == group).map(str::to_owned)
    }

    /// The reference's answer or else the twin's, and which of the two it is.
    fn known_answer(
        &self,
        runner: &mut Runner,
        case: &Case<'_>,
        twin: Option<&str>,
    ) -> Result<Option<(Vec<u8>, String)>> {
        if let Some(answer) = self.judge.answer(runner, case)? {
            return Ok(Some((answer, "the reference".to_owned())));
        }
        let Some(twin) = twin else { return Ok(None) };
        let answer = match self.namer.stored.get(twin).and_then(|test| test.answer.as_ref()) {
            Some(stored) => Some(self.judge.read(stored)?),
            None => self.new_answers.get(twin).cloned(),
        };
        Ok(answer.map(|answer| (answer, format!("the test {twin}, which has the same input,"))))
    }

    /// Gives the answer to the stored test with the same input, if that lacks one or may be corrected.
    fn answer_twin(&mut self, twin: &'a Test, given: &[u8], is_known: bool) -> Result<Option<Change>> {
        if twin.answer.is_none() && !is_known {
            let path = self.namer.missing_answer_of(twin)?;
            self.new_answers.insert(twin.name.clone(), given.to_vec());
            self.writes.create(&path, given.to_vec());
            return Ok(Some(Change::Created(path)));
        }
        let file = self.namer.own_file(twin.answer.as_ref());
        let (Overwrite::NamesAndAnswers, Some(path)) = (self.overwrite, file) else { return Ok(None) };
        let old = files::read(&Data::File(path.to_owned()))?;
        if fingerprint(self.judge, given) == fingerprint(self.judge, &old) {
            return Ok(None);
        }
        self.writes.replace(path, given.to_vec());
        Ok(Some(Change::Replaced(path.to_owned())))
    }

    /// Rewrites answer files in this store's folder, all or none.
    pub fn replace_answers(mut self, answers: Vec<(PathBuf, Vec<u8>)>) -> Result<()> {
        answers.into_iter().for_each(|(path, answer)| self.writes.replace(&path, answer));
        self.writes.commit()
    }
}
