//! Tests that other tools leave beside a solution.

mod cargo_compete;
mod cph;
mod owners;
mod pairing;
mod strays;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use owners::Claims;
use pairing::Pair;
use strays::{is_collection, strays};

pub use self::pairing::{answers_among, has_answer_extension, is_input};
use super::Format;
use super::programs::{self, JURY, is_jury_name};
use crate::config::Languages;
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, shown};
use crate::files::{MAX_HELD_BYTES, children, files_below, read_text, recover};
use crate::model::{Convention, Data, Grading, Naming, Problem, Test, TestFolder, text};

const TEST_FOLDERS: &[&str] =
    &["test", "tests", "testcase", "testcases", "cases", "data", "sample", "samples"];

const MAY_BE_ANOTHERS: &str = "not used, because they may be for another solution";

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
    /// Folders with tests, of other names than those that are read.
    unread_folders: Vec<PathBuf>,
    languages: Languages,
}

struct Place {
    dir: PathBuf,
    pairs: Vec<Pair>,
    claims: Claims,
    strays: Vec<PathBuf>,
    /// The files that are named like a checker or an interactor, by any tool.
    jury_files: Vec<PathBuf>,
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
        let holds_tests = |folder: &&PathBuf| {
            is_collection(folder)
                && !test_folders.contains(folder)
                && pairing::pair(folder, &children(folder)).iter().any(|pair| pair.answer.is_some())
        };
        let unread_folders = folders.iter().filter(holds_tests).cloned().collect();
        let place = |folder: &Path, mut files: Vec<PathBuf>| {
            let pairs = pairing::pair(folder, &files);
            let strays = strays(&files, &pairs, folder != dir && !pairs.is_empty(), languages);
            files.retain(|file| file.parent() == Some(folder) && programs::may_be_jury(file));
            Place {
                dir: folder.to_owned(),
                claims: Claims::of(&pairs, &stems),
                pairs,
                strays,
                jury_files: files,
            }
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
            answers: pairs.flat_map(Pair::answers).cloned().collect(),
            places,
            unread_folders,
            languages: languages.clone(),
        }
    }

    pub fn tests_for(&self, solution: &Path) -> Result<Beside> {
        let stem = file_stem(solution).to_lowercase();
        let mut own = self.saved_by_cph.read(solution)?;
        if own.is_none() {
            own = cargo_compete::read(solution, &self.languages)?;
        }
        if let (None, Some(folder)) = (&own, self.folders.get(&stem)) {
            own = plain_folder(folder, &self.languages)?;
        }
        if let Some(mut problem) = own {
            let places = self.places.as_deref().unwrap_or_default();
            problem.warnings.extend(unused(places, &problem, &stem));
            self.add_jury(&mut problem, solution, true)?;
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
            [choice] => {
                let mut problem = self.problem_of(solution, choice, &lesser, places);
                self.add_jury(&mut problem, solution, choice.is_named)?;
                Beside::Tests(problem.into())
            }
            several => {
                let folders = several.iter().map(|choice| shown(&choice.place.dir));
                Beside::Unclear(naming("its tests could be in any of", text::listed(folders, 8)))
            }
        })
    }

    /// Its solutions are plainly for several problems, as `a.py` and `b.py` or `1000.py` and `1001.py` are.
    /// A `reference` is for the same problem as the solution that it checks.
    pub fn has_several_problems(&self, reference: Option<&Path>) -> bool {
        let reference = reference.filter(|path| path.parent() == Some(&self.dir)).map(file_stem);
        let letters = self.stems.iter().filter(|stem| stem.len() == 1 && Some(*stem) != reference.as_ref());
        self.numbers.len() > 1 || letters.count() > 1
    }

    /// The tests that any solution here would get.
    pub fn tests_for_anyone(&self) -> Option<Problem> {
        let Ok(Beside::Tests(mut problem)) = self.tests_for(&self.dir.join("-")) else { return None };
        // What is left out for "any solution" may well be used for a real one.
        problem.warnings.retain(|warning| !warning.starts_with(MAY_BE_ANOTHERS));
        Some(*problem)
    }

    /// Whether this file is the checker or the interactor of the tests here, and so no solution.
    pub fn is_jury(&self, file: &Path) -> bool {
        let places = || self.places.iter().flatten();
        is_jury_name(file)
            && places().any(|place| place.jury_files.iter().any(|known| known == file))
            && places().any(|place| !place.pairs.is_empty())
            && self.stems.iter().any(|stem| !is_jury_name(stem.as_ref()))
    }

    /// Tests that are one solution's own may share the folder with other problems, and then a checker there could
    /// be any of theirs.
    fn add_jury(&self, problem: &mut Problem, solution: &Path, are_its_own: bool) -> Result<()> {
        let places =
            self.places.iter().flatten().filter(|place| [&self.dir, &problem.dir].contains(&&place.dir));
        let files: Vec<PathBuf> =
            places.flat_map(|place| &place.jury_files).filter(|file| *file != solution).cloned().collect();
        if problem.has_jury() || files.is_empty() {
            return Ok(());
        }
        problem.warnings.extend(programs::near_misses(&files, &JURY, &self.languages));
        problem.grading = Grading {
            comparison: problem.grading.comparison,
            ..programs::grading(&files, Convention::Testlib, &self.languages)?
        };
        let is_another_solution = |stem: &String| {
            *stem != file_stem(solution).to_lowercase()
                && !owners::is_helper(stem)
                && !programs::may_be_jury(stem.as_ref())
        };
        if are_its_own && self.stems.iter().any(is_another_solution) {
            let advice =
                "put it with the one solution that it is for, and its tests, in a folder of their own";
            let warnings: Vec<String> = problem
                .jury()
                .map(|jury| {
                    format!(
                        "{}: not used, because it may be for another solution; {advice}",
                        shown(&jury.source.path)
                    )
                })
                .collect();
            problem.warnings.extend(warnings);
            (problem.grading.checkers, problem.grading.interactor) = Default::default();
        }
        Ok(())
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
        problem.warnings.extend(unused(places, &problem, &file_stem(solution).to_lowercase()));
        let strays = places.iter().flat_map(|place| &place.strays).chain(&self.unread_folders);
        problem.warnings.extend(strays::warning(&Vec::from_iter(strays.cloned())));
        (problem.secrets, problem.neighbours_secrets) = (Vec::new(), self.answers.clone());
        problem.id = if choice.is_named { file_stem(solution) } else { file_name(&self.dir) };
        problem.found_beside = Some(solution.to_owned());
        problem
    }
}

fn inputs_of(problem: &Problem) -> HashSet<&Path> {
    problem.tests.iter().filter_map(|test| test.stored_input()?.path()).collect()
}

/// Names the tests that are neither the problem's nor plainly another solution's here. A scratch `input.txt` with no
/// answer is no test.
fn unused(places: &[Place], problem: &Problem, stem: &str) -> Option<String> {
    let used = inputs_of(problem);
    let pairs = places.iter().flat_map(|place| place.claims.not_anothers(&place.pairs, stem));
    let unused = pairs.filter(|pair| {
        (pair.answer.is_some() || !pair.key.is_empty()) && !used.contains(pair.input.as_path())
    });
    let names = text::listed(unused.map(|pair| shown(&pair.input)), 5);
    (!names.is_empty())
        .then(|| format!("{MAY_BE_ANOTHERS}: {names}; `-p FOLDER` uses all of a folder's tests"))
}

/// A warning for the tests among a folder's entries, where those in its `tests/` are used.
pub fn left_outside(dir: &Path, entries: &[PathBuf]) -> Option<String> {
    let pairs = pairing::pair(dir, entries).into_iter().filter(|pair| pair.answer.is_some());
    strays::warning(&Vec::from_iter(pairs.map(|pair| pair.input)))
}

/// Whether a new test with these files would be run with the problem's others, and keep none of them from it.
pub fn would_join(problem: &Problem, [input, answer]: [&Path; 2], languages: &Languages) -> bool {
    let (Some(solution), false) = (&problem.found_beside, problem.tests.is_empty()) else { return true };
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
    let found_beside = Some(solution.to_owned());
    Problem { id: text::visible(stem), dir, test_folder, found_beside, ..Problem::default() }
}

/// For the solutions beside a statement, which have no tests yet. New ones are for all of them.
pub fn first_shared_tests(solution: &Path) -> Problem {
    let id = text::visible(file_name(solution.parent().unwrap_or(solution)));
    Problem {
        id,
        test_folder: TestFolder::folder(solution.with_file_name("test"), Naming::Numbered),
        ..first_tests(solution)
    }
}

/// Every pair of input and answer below the folder, as a problem with any checker or interactor that lies there.
pub fn plain_folder(dir: &Path, languages: &Languages) -> Result<Option<Problem>> {
    let mut problem = paired(dir, &test_files(dir)?, languages);
    if problem.tests.is_empty() {
        return Ok(None);
    }
    let entries = children(dir);
    problem.grading = programs::grading(&entries, Convention::Testlib, languages)?;
    problem.warnings.extend(programs::near_misses(&entries, &JURY, languages));
    Ok(Some(problem))
}

/// The tests among these files of a folder, with a warning for the rest.
pub fn paired(dir: &Path, files: &[PathBuf], languages: &Languages) -> Problem {
    let pairs = pairing::pair(dir, files);
    let mut problem = problem(dir, &Vec::from_iter(&pairs), false);
    problem.warnings.extend(strays::warning(&strays(files, &pairs, true, languages)));
    problem
}

fn problem(dir: &Path, pairs: &[&Pair], is_named: bool) -> Problem {
    let mut tests: Vec<Test> = pairs.iter().map(|pair| pair.test()).collect();
    super::sort_tests(&mut tests);
    // A test named for its solution keeps that name when another is added.
    let model = pairs.iter().max_by_key(|pair| {
        let is_alike = pair.key.starts_with(char::is_alphabetic) == is_named;
        (pair.answer.is_some(), is_alike, pair.key.ends_with(char::is_numeric))
    });
    Problem {
        id: file_name(dir),
        dir: dir.to_owned(),
        test_folder: model.map(|pair| pair.test_folder(dir, is_named)).unwrap_or_default(),
        secrets: pairs.iter().flat_map(|pair| pair.answers()).cloned().collect(),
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
