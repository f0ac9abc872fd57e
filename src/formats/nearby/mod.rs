//! Tests that other tools leave beside a solution.

mod cargo_compete;
mod cph;
mod pairing;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use pairing::Pair;

use crate::config::Languages;
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, shown};
use crate::files::{children, files_below, recover};
use crate::model::{Naming, Problem, Test, TestFolder, text};

const TEST_FOLDERS: &[&str] =
    &["test", "tests", "testcase", "testcases", "cases", "data", "sample", "samples"];

/// Starts of test names that say nothing of whose test it is.
const GENERAL_WORDS: &[&str] =
    &["sample", "test", "testcase", "case", "example", "random", "custom", "secret", "예제"];

/// Programs that lie beside a solution without being one, so that no test is theirs.
const HELPER_STEMS: &[&str] =
    &["gen", "generate", "generator", "brute", "naive", "stress", "checker", "validator", "hack"];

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
    dir: PathBuf,
    /// Of the source files here, in lower case.
    stems: Vec<String>,
    folders: Vec<PathBuf>,
    places: Result<Vec<Place>>,
}

struct Place {
    dir: PathBuf,
    pairs: Vec<Pair>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    This,
    Other,
    /// Its name is a small number or a general word.
    Anyone,
    /// Its name could describe the test, or name a solution that is not here.
    Unclear,
}

impl Surroundings {
    pub fn look(dir: &Path, languages: &Languages) -> Self {
        recover(dir);
        let (folders, mut files): (Vec<_>, Vec<_>) =
            children(dir).into_iter().partition(|path| path.is_dir());
        let stems = files
            .iter()
            .filter(|path| languages.of_file(path).is_some())
            .map(|path| file_stem(path).to_lowercase())
            .collect();
        files.extend(
            folders
                .iter()
                .filter(|folder| pairing::is_role_word(&file_name(folder)))
                .flat_map(|folder| children(folder)),
        );
        let mut test_folders = folders.clone();
        if dir.ends_with("src") {
            test_folders.extend(dir.parent().map(children).unwrap_or_default());
        }
        test_folders.retain(|folder| {
            TEST_FOLDERS.contains(&file_name(folder).to_lowercase().as_str()) && folder.is_dir()
        });
        let here = Ok(Place { dir: dir.to_owned(), pairs: pairing::pair(dir, files) });
        let places =
            [here].into_iter().chain(test_folders.iter().map(|folder| Place::below(folder))).collect();
        Self { dir: dir.to_owned(), stems, folders, places }
    }

    pub fn tests_for(&self, solution: &Path) -> Result<Beside> {
        if let Some(problem) =
            cph::read(solution)?.map_or_else(|| cargo_compete::read(solution), |found| Ok(Some(found)))?
        {
            return Ok(Beside::Tests(problem.into()));
        }
        let stem = file_stem(solution).to_lowercase();
        if let Some(folder) = self.folders.iter().find(|folder| file_name(folder).to_lowercase() == stem)
            && let Some(problem) = plain_folder(folder)?
        {
            return Ok(Beside::Tests(problem.into()));
        }
        let places = self.places.as_ref().map_err(Clone::clone)?;
        let choices: Vec<(&Place, Vec<&Pair>, bool)> =
            places.iter().filter_map(|place| self.usable(place, &stem)).collect();
        // Named for the solution beats not; answers beat none; and a folder of tests beats a scratch `input.txt`.
        let merit = |(_, pairs, is_named): &(&Place, Vec<&Pair>, bool)| {
            (
                *is_named,
                pairs.iter().any(|pair| pair.answer.is_some()),
                pairs.iter().any(|pair| !pair.key.is_empty()),
            )
        };
        let best = choices.iter().map(merit).max();
        let (choices, lesser): (Vec<_>, Vec<_>) =
            choices.into_iter().partition(|choice| Some(merit(choice)) == best);
        let naming = |message: &str, candidates: Vec<String>| {
            let error = Diagnostic::new(format!("{message}: {}", text::listed(candidates, 8))).file(solution);
            error.help(
                "name the tests' folder as the problem, as in `-p DIR`, or name the tests after the solution",
            )
        };
        let ambiguous = |message, candidates| Ok(Beside::Unclear(naming(message, candidates)));
        match &choices[..] {
            [(place, pairs, is_named)] => {
                let mut problem = problem(&place.dir, pairs, *is_named);
                // A scratch `sol.in` does not stand in for a whole folder of tests.
                if let ([(_, more, _)], true) = (&lesser[..], *is_named && place.dir == self.dir) {
                    problem.tests.extend(more.iter().map(|pair| pair.test()));
                }
                problem.warnings.extend(self.unused(places, &problem));
                problem.secrets = places
                    .iter()
                    .flat_map(|place| &place.pairs)
                    .filter_map(|pair| pair.answer.clone())
                    .collect();
                let number = |stem: &str| {
                    stem.split(|character: char| !character.is_ascii_digit())
                        .find(|digits| digits.len() >= 4)
                        .map(str::to_owned)
                };
                let has_others = self
                    .stems
                    .iter()
                    .filter_map(|other| number(other))
                    .any(|other| Some(other) != number(&stem));
                problem.id = if *is_named { file_stem(solution) } else { file_name(&self.dir) };
                if has_others && !is_named {
                    return ambiguous(
                        "the tests beside it could be for any of",
                        self.stems.iter().map(text::visible).collect(),
                    );
                }
                Ok(Beside::Tests(problem.into()))
            }
            [] => match places
                .iter()
                .flat_map(|place| &place.pairs)
                .map(|pair| shown(&pair.input))
                .collect::<Vec<_>>()
            {
                others if others.is_empty() => Ok(Beside::Nothing),
                others => Ok(Beside::Others(naming("the tests beside it are for other solutions", others))),
            },
            several => ambiguous(
                "its tests could be in any of",
                several.iter().map(|(place, ..)| shown(&place.dir)).collect(),
            ),
        }
    }

    /// Names the tests that are neither the problem's nor plainly some solution's here.
    fn unused(&self, places: &[Place], problem: &Problem) -> Option<String> {
        let used: HashSet<&Path> =
            problem.tests.iter().filter_map(|test| test.stored_input()?.path()).collect();
        let is_claimed =
            |pair: &Pair| self.stems.iter().any(|stem| pair.key.to_lowercase().starts_with(stem));
        let pairs = places.iter().flat_map(|place| &place.pairs);
        let unused = pairs.filter(|pair| {
            pair.answer.is_some() && !used.contains(pair.input.as_path()) && !is_claimed(pair)
        });
        let names = text::listed(unused.map(|pair| shown(&pair.input)), 5);
        (!names.is_empty()).then(|| format!("not used, because they may be for another solution: {names}; `-p FOLDER` uses all of a folder's tests"))
    }

    /// The place's tests that the solution may use, and whether any is named for it.
    fn usable<'a>(&self, place: &'a Place, stem: &str) -> Option<(&'a Place, Vec<&'a Pair>, bool)> {
        let owners: Vec<Owner> = place.pairs.iter().map(|pair| self.owner(pair, stem)).collect();
        let is_named = owners.contains(&Owner::This);
        // In a folder of tests a name most likely describes the test, unless it is a subfolder's.
        let is_contested = is_named || owners.contains(&Owner::Other);
        let is_usable = |(pair, owner): &(&Pair, &Owner)| match owner {
            Owner::This | Owner::Anyone => true,
            Owner::Other => false,
            Owner::Unclear => !is_contested || (place.dir != self.dir && !pair.key.contains('/')),
        };
        let mut pairs: Vec<&Pair> =
            place.pairs.iter().zip(&owners).filter(is_usable).map(|(pair, _)| pair).collect();
        if pairs.len() > 1 {
            pairs.retain(|pair| !pair.key.is_empty() || (pair.answer.is_some() && !is_named));
        }
        (!pairs.is_empty()).then_some((place, pairs, is_named))
    }

    fn owner(&self, pair: &Pair, stem: &str) -> Owner {
        let key = pair.key.to_lowercase();
        let starts_with_word = |word: &str| {
            key.strip_prefix(word).is_some_and(|rest| {
                let continues_number = rest.starts_with(char::is_numeric) && word.ends_with(char::is_numeric);
                !rest.starts_with(char::is_alphabetic) && !continues_number
            })
        };
        let first_word = key.split(|character: char| !character.is_alphanumeric()).next().unwrap_or("");
        let label = first_word.trim_end_matches(|character: char| character.is_ascii_digit());
        let longest = self
            .stems
            .iter()
            .filter(|other| {
                starts_with_word(other) && !GENERAL_WORDS.iter().chain(HELPER_STEMS).any(|word| word == other)
            })
            .max_by_key(|other| other.len());
        match longest {
            Some(owner) if owner == stem => Owner::This,
            Some(_) => Owner::Other,
            None if GENERAL_WORDS.contains(&label) || (label.is_empty() && first_word.len() < 4) => {
                Owner::Anyone
            }
            // `b_input0.txt`, `b/1.in` and `b1.in` name a solution even when it is not here.
            None if file_name(&pair.input).to_lowercase().starts_with(&format!("{first_word}_input")) => {
                Owner::Other
            }
            None if label.len() == 1
                && (key.starts_with(&format!("{label}/"))
                    || (stem.len() == 1 && ("a"..="m").contains(&label))) =>
            {
                Owner::Other
            }
            None => Owner::Unclear,
        }
    }
}

impl Place {
    fn below(dir: &Path) -> Result<Self> {
        recover(dir);
        Ok(Self { dir: dir.to_owned(), pairs: pairing::pair(dir, files_below(dir, |_| true)?) })
    }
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
    let place = Place::below(dir)?;
    let pairs: Vec<&Pair> = place.pairs.iter().collect();
    Ok((!pairs.is_empty()).then(|| problem(dir, &pairs, false)))
}

/// Among these files, each input that has its answer, with that answer.
pub fn answers_among(files: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
    let pairs = pairing::pair(Path::new("/"), files.to_vec()).into_iter();
    let by_words = pairs.filter_map(|pair| Some((pair.input, pair.answer?)));
    // As with `case.txt` and `case.ans`, or Polygon's `01` and `01.a`.
    let is_answer = |path: &PathBuf| {
        path.extension().is_some_and(|extension| ["a", "ans", "out"].iter().any(|known| extension == *known))
    };
    let present: HashSet<&PathBuf> = files.iter().collect();
    let by_stem = files.iter().filter(|file| !is_answer(file)).filter_map(|input| {
        let answer = ["a", "ans", "out"]
            .map(|extension| input.with_extension(extension))
            .into_iter()
            .find(|answer| present.contains(answer))?;
        Some((input.clone(), answer))
    });
    by_words.chain(by_stem).collect()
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
        secrets: pairs.iter().filter_map(|pair| pair.answer.clone()).collect(),
        tests,
        ..Problem::default()
    }
}
