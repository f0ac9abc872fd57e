//! Tests that other tools leave beside a solution.

mod cargo_compete;
mod cph;
mod owners;
mod pairing;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use owners::Claims;
use pairing::Pair;

pub use self::pairing::{answers_among, has_answer_extension, is_input};
use super::Format;
use crate::config::Languages;
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, shown};
use crate::files::{MAX_HELD_BYTES, children, files_below, read_text, recover};
use crate::model::{Data, Naming, Problem, Test, TestFolder, text};

const TEST_FOLDERS: &[&str] =
    &["test", "tests", "testcase", "testcases", "cases", "data", "sample", "samples"];

pub enum Beside {
    Nothing,
    Tests(Box<Problem>),
    /// There are tests, and all are for other solutions.
    Others(Diagnostic),
    /// There are tests, but they could be another solution's; the error names the candidates.
    Unclear(Diagnostic),
}

/// What lies in and just below one folder of solutions.
pub struct Surroundings {
    /// Of the folder itself, if it is a problem's.
    pub format: Option<Format>,
    pub has_own_programs: bool,
    dir: PathBuf,
    /// Of the source files here, in lower case.
    stems: HashSet<String>,
    /// The problem numbers in those.
    numbers: HashSet<String>,
    /// By name, in lower case.
    folders: HashMap<String, PathBuf>,
    saved_by_cph: cph::Listing,
    places: Result<Vec<Place>>,
    answers: Arc<[PathBuf]>,
}

struct Place {
    dir: PathBuf,
    pairs: Vec<Pair>,
    claims: Claims,
}

/// The tests of one place that a solution may use.
struct Choice<'a> {
    place: &'a Place,
    pairs: Vec<&'a Pair>,
    /// Some are named for the solution.
    is_named: bool,
}

impl Choice<'_> {
    /// Named for the solution beats not; answers beat none; and a folder of tests beats a scratch `input.txt`.
    fn merit(&self) -> (bool, bool, bool) {
        let has_answer = self.pairs.iter().any(|pair| pair.answer.is_some());
        (self.is_named, has_answer, self.pairs.iter().any(|pair| !pair.key.is_empty()))
    }
}

fn number_in(stem: &str) -> Option<&str> {
    stem.split(|character: char| !character.is_ascii_digit()).find(|digits| digits.len() >= 4)
}

impl Surroundings {
    pub fn look(dir: &Path, languages: &Languages) -> Self {
        recover(dir);
        Self::with_files(dir, languages, &[])
    }

    /// As if these files were there too.
    fn with_files(dir: &Path, languages: &Languages, planned: &[PathBuf]) -> Self {
        let (folders, mut files): (Vec<_>, Vec<_>) =
            children(dir).into_iter().partition(|path| path.is_dir());
        let sources = files.iter().filter(|path| languages.of_file(path).is_some());
        let stems: HashSet<String> = sources.map(|path| file_stem(path).to_lowercase()).collect();
        let is_role_folder = |folder: &Path| pairing::is_role_word(&file_name(folder));
        files.extend(
            folders.iter().filter(|folder| is_role_folder(folder)).flat_map(|folder| children(folder)),
        );
        let is_here =
            |file: &&PathBuf| file.parent().is_some_and(|parent| parent == dir || is_role_folder(parent));
        files.extend(planned.iter().filter(is_here).cloned());
        let mut test_folders = folders.clone();
        if dir.ends_with("src") {
            test_folders.extend(dir.parent().map(children).unwrap_or_default());
        }
        test_folders.retain(|folder| {
            TEST_FOLDERS.contains(&file_name(folder).to_lowercase().as_str()) && folder.is_dir()
        });
        let place = |dir: &Path, files: Vec<PathBuf>| {
            let pairs = pairing::pair(dir, files);
            Place { dir: dir.to_owned(), claims: Claims::of(&pairs, &stems), pairs }
        };
        let below =
            test_folders.iter().map(|folder| Ok(place(folder, [&test_files(folder)?, planned].concat())));
        let places: Result<Vec<Place>> = [Ok(place(dir, files))].into_iter().chain(below).collect();
        let pairs = places.iter().flatten().flat_map(|place| &place.pairs);
        Self {
            format: Format::of(dir),
            has_own_programs: Format::has_own_programs(dir),
            dir: dir.to_owned(),
            numbers: stems.iter().filter_map(|stem| number_in(stem)).map(str::to_owned).collect(),
            stems,
            folders: folders
                .into_iter()
                .rev()
                .map(|folder| (file_name(&folder).to_lowercase(), folder))
                .collect(),
            saved_by_cph: cph::Listing::of(dir),
            answers: pairs.flat_map(|pair| pair.answer.iter().chain(&pair.other_answers)).cloned().collect(),
            places,
        }
    }

    pub fn tests_for(&self, solution: &Path) -> Result<Beside> {
        let stem = file_stem(solution).to_lowercase();
        let mut own = self.saved_by_cph.read(solution)?;
        if own.is_none() {
            own = cargo_compete::read(solution)?;
        }
        if let (None, Some(folder)) = (&own, self.folders.get(&stem)) {
            own = plain_folder(folder)?;
        }
        if let Some(problem) = own {
            return Ok(Beside::Tests(problem.into()));
        }
        let places = self.places.as_ref().map_err(Clone::clone)?;
        let choices: Vec<Choice<'_>> = places.iter().filter_map(|place| self.choice(place, &stem)).collect();
        let best = choices.iter().map(Choice::merit).max();
        let (choices, lesser): (Vec<_>, Vec<_>) =
            choices.into_iter().partition(|choice| Some(choice.merit()) == best);
        let naming = |message: &str, candidates: String| {
            let error = Diagnostic::new(format!("{message}: {candidates}")).file(solution);
            error.help(
                "name the tests' folder as the problem, as in `-p DIR`, or name the tests after the solution",
            )
        };
        let has_other_numbers = self.numbers.iter().any(|other| Some(other.as_str()) != number_in(&stem));
        Ok(match &choices[..] {
            [] if places.iter().all(|place| place.pairs.is_empty()) => Beside::Nothing,
            [] => {
                let others = places.iter().flat_map(|place| &place.pairs).map(|pair| shown(&pair.input));
                Beside::Others(naming("the tests beside it are for other solutions", text::listed(others, 8)))
            }
            [choice] if has_other_numbers && !choice.is_named => {
                let stems: BTreeSet<String> = self.stems.iter().map(text::visible).collect();
                Beside::Unclear(naming("the tests beside it could be for any of", text::listed(stems, 8)))
            }
            [choice] => Beside::Tests(self.problem_of(solution, choice, &lesser, places).into()),
            several => {
                let folders = several.iter().map(|choice| shown(&choice.place.dir));
                Beside::Unclear(naming("its tests could be in any of", text::listed(folders, 8)))
            }
        })
    }

    fn choice<'a>(&self, place: &'a Place, stem: &str) -> Option<Choice<'a>> {
        let (mut pairs, is_named) = place.claims.usable(&place.pairs, stem, place.dir != self.dir);
        if pairs.len() > 1 {
            pairs.retain(|pair| !pair.key.is_empty() || (pair.answer.is_some() && !is_named));
        }
        (!pairs.is_empty()).then_some(Choice { place, pairs, is_named })
    }

    fn problem_of(
        &self,
        solution: &Path,
        choice: &Choice<'_>,
        lesser: &[Choice<'_>],
        places: &[Place],
    ) -> Problem {
        let mut problem = problem(&choice.place.dir, &choice.pairs, choice.is_named);
        // A scratch `sol.in` does not stand in for a whole folder of tests.
        if let ([more], true) = (lesser, choice.is_named && choice.place.dir == self.dir) {
            problem.tests.extend(more.pairs.iter().map(|pair| pair.test()));
        }
        problem.warnings.extend(unused(places, &problem));
        (problem.secrets, problem.neighbours_secrets) = (Vec::new(), self.answers.clone());
        problem.id = if choice.is_named { file_stem(solution) } else { file_name(&self.dir) };
        problem.found_beside = Some(solution.to_owned());
        problem
    }
}

fn inputs_of(problem: &Problem) -> HashSet<&Path> {
    problem.tests.iter().filter_map(|test| test.stored_input()?.path()).collect()
}

/// Names the tests that are neither the problem's nor plainly some solution's here.
fn unused(places: &[Place], problem: &Problem) -> Option<String> {
    let used = inputs_of(problem);
    let pairs = places.iter().flat_map(|place| place.claims.unclaimed(&place.pairs));
    let unused = pairs.filter(|pair| pair.answer.is_some() && !used.contains(pair.input.as_path()));
    let names = text::listed(unused.map(|pair| shown(&pair.input)), 5);
    let advice = "`-p FOLDER` uses all of a folder's tests";
    (!names.is_empty())
        .then(|| format!("not used, because they may be for another solution: {names}; {advice}"))
}

/// Whether a new test with these files would be run with the problem's others, and keep none of them from it.
pub fn would_join(problem: &Problem, [input, answer]: [&Path; 2], languages: &Languages) -> bool {
    let Some(solution) = &problem.found_beside else { return true };
    let planned: Vec<PathBuf> =
        [input, answer].into_iter().filter(|path| !path.exists()).map(Path::to_owned).collect();
    let surroundings = Surroundings::with_files(solution.parent().unwrap_or(solution), languages, &planned);
    let Ok(Beside::Tests(then)) = surroundings.tests_for(solution) else { return false };
    let inputs = inputs_of(&then);
    let mut answered = problem.tests.iter().filter(|test| test.answer.is_some());
    inputs.contains(input)
        && answered
            .all(|test| test.stored_input().and_then(Data::path).is_none_or(|old| inputs.contains(old)))
}

fn test_files(dir: &Path) -> Result<Vec<PathBuf>> {
    recover(dir);
    files_below(dir, |_| true)
}

/// For a solution that has no problem and no tests yet. New ones are named after it, so no other takes them.
pub fn first_tests(solution: &Path) -> Problem {
    let (stem, dir) = (file_stem(solution), solution.with_file_name("test"));
    let [input, answer] = ["in", "out"].map(|extension| format!("{stem}-{{}}.{extension}"));
    let test_folder = TestFolder::Files { dir: dir.clone(), input, answer, naming: Naming::Numbered };
    Problem { id: text::visible(stem), dir, test_folder, ..Problem::default() }
}

/// Every pair of input and answer below the folder, as a problem.
pub fn plain_folder(dir: &Path) -> Result<Option<Problem>> {
    let pairs = pairing::pair(dir, test_files(dir)?);
    let pairs: Vec<&Pair> = pairs.iter().collect();
    Ok((!pairs.is_empty()).then(|| problem(dir, &pairs, false)))
}

pub fn tests_below(dir: &Path) -> Result<Vec<Test>> {
    Ok(plain_folder(dir)?.map(|problem| problem.tests).unwrap_or_default())
}

fn problem(dir: &Path, pairs: &[&Pair], is_named: bool) -> Problem {
    let mut tests: Vec<Test> = pairs.iter().map(|pair| pair.test()).collect();
    super::sort_tests(&mut tests);
    // A test named for its solution keeps that name when another is added.
    let model = pairs
        .iter()
        .max_by_key(|pair| (pair.answer.is_some(), pair.key.starts_with(char::is_alphabetic) == is_named));
    Problem {
        id: file_name(dir),
        dir: dir.to_owned(),
        test_folder: model.map(|pair| pair.test_folder(dir, is_named)).unwrap_or_default(),
        secrets: pairs
            .iter()
            .flat_map(|pair| pair.answer.iter().chain(&pair.other_answers))
            .cloned()
            .collect(),
        warnings: pairs
            .iter()
            .flat_map(|pair| {
                pair.other_answers.iter().filter_map(|other| rival_answer(pair.answer.as_ref()?, other))
            })
            .collect(),
        tests,
        ..Problem::default()
    }
}

/// A warning for a test with two answer files that differ.
pub fn rival_answer(used: &Path, other: &Path) -> Option<String> {
    let [mine, theirs] = [used, other].map(|path| read_text(path, MAX_HELD_BYTES).unwrap_or_default());
    let is_same = mine.trim_end().lines().map(str::trim_end).eq(theirs.trim_end().lines().map(str::trim_end));
    (!is_same).then(|| {
        format!(
            "{} and {} differ, and the first is used as the answer; remove the wrong one",
            shown(used),
            shown(other)
        )
    })
}
