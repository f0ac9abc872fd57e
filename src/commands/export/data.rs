//! A package's `data/`: every test with its answer, in groups that earn what the problem's do.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::{Package, plain_name};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::Runner;
use crate::files;
use crate::judge::Judge;
use crate::model::{Aggregation, Comparison, Group, Layout, Member, Scoring, Test};

/// For each word that validators get after `--group`, a test of that group.
pub type Groups<'a> = BTreeMap<String, &'a Test>;

struct Writer<'a, 'b> {
    package: &'b mut Package<'a>,
    /// By name, with the input and the answer.
    tests: HashMap<&'a str, (&'a Test, [Vec<u8>; 2])>,
    groups: Groups<'a>,
}

pub fn add<'a>(package: &mut Package<'a>) -> Result<Groups<'a>> {
    let (judge, problem) = (package.judge, &package.judge.problem);
    let mut settings = match problem.has_jury() {
        true => String::new(),
        false => format!("output_validator_flags: {}\n", json!(comparison_flags(package)?)),
    };
    let made =
        package.context.workers.map("making tests", &problem.tests, |runner, test| make(judge, runner, test));
    let tests = problem.tests.iter().zip(made).map(|(test, made)| Ok((test.name.as_str(), (test, made?))));
    let mut writer = Writer { tests: tests.collect::<Result<_>>()?, package, groups: Groups::new() };
    let (samples, secret): (Vec<&Test>, Vec<&Test>) = problem.tests.iter().partition(|test| test.is_sample());
    writer.add_tests("data/sample", &samples);
    if let Some(scoring) = &problem.scoring {
        let range = scoring.max_score.map(|best| format!("range: 0 {best}\n")).unwrap_or_default();
        settings += &format!("on_reject: continue\ngrader_flags: ignore_sample\n{range}");
        if !samples.is_empty() {
            writer.add_settings("data/sample", "continue", "first_error", 0.0, "");
        }
        writer.add_group("data/secret", scoring, 0);
    } else if secret.is_empty() {
        writer
            .package
            .warn("the format needs secret tests and there are only samples, so they serve as both");
        writer.add_tests("data/secret", &samples);
    } else {
        writer.add_tests("data/secret", &secret);
    }
    if !settings.is_empty() {
        writer.package.add("data/testdata.yaml", settings);
    }
    Ok(writer.groups)
}

/// The input as a solution reads it, and the answer.
fn make(judge: &Judge, runner: &mut Runner, test: &Test) -> Result<[Vec<u8>; 2]> {
    let case = judge.case(runner, test)?;
    let name = test.stored_input().and_then(|input| input.path()).map_or_else(|| test.name.clone(), shown);
    judge.validate(runner, &case)?.map_err(|objection| objection.named(&name))?;
    let answer = match &case.answer {
        Some(answer) if judge.problem.grading.comparison.raw => files::read(answer)?,
        Some(answer) => files::clean(answer, judge.encoding())?,
        None if judge.problem.needs_answers() => {
            let error = Diagnostic::new("this test has no answer").named(name);
            return Err(error.help("write its answer file, or a reference to make it"));
        }
        None => Vec::new(),
    };
    Ok([judge.read(&case.input)?, answer])
}

/// For the format's default output validator.
fn comparison_flags(package: &Package<'_>) -> Result<String> {
    let problem = &package.judge.problem;
    let own = package.judge.comparison(&problem.tests[0], Default::default());
    let Comparison { layout, ignore_case, absolute_tolerance, relative_tolerance, raw, .. } = own;
    let plain =
        Comparison { layout, ignore_case, absolute_tolerance, relative_tolerance, raw, ..Comparison::LINES };
    if plain != (Comparison { is_layout_stated: false, ..own }) {
        let error =
            Diagnostic::new("the format cannot compare outputs as this problem does").file(&problem.dir);
        return Err(error.help("write `checker.EXT` in its folder, in place of `[compare]`"));
    }
    if layout == Layout::Lines {
        package.warn("the format compares tokens, so it takes a space and a line break alike");
    }
    let flags = [
        (!ignore_case).then(|| "case_sensitive".to_owned()),
        (layout == Layout::Exact).then(|| "space_change_sensitive".to_owned()),
        absolute_tolerance.map(|error| format!("float_absolute_tolerance {error:e}")),
        relative_tolerance.map(|error| format!("float_relative_tolerance {error:e}")),
    ];
    Ok(Vec::from_iter(flags.into_iter().flatten()).join(" "))
}

/// The format goes by the order of names, so a number keeps ours.
fn numbered(place: usize, count: usize, name: &str) -> String {
    let name = plain_name(name.rsplit('/').next().unwrap_or(name));
    let width = count.to_string().len();
    format!("{:0width$}-{name}", place + 1).trim_end_matches('-').to_owned()
}

/// The tests of a group and of all below it.
pub fn tests_in(scoring: &Scoring, group: usize) -> Vec<&str> {
    let members = scoring.groups[group].members.iter().flat_map(|member| match member {
        Member::Test(name) => vec![name.as_str()],
        Member::Group(inner) => tests_in(scoring, *inner),
    });
    members.collect()
}

/// The most that it can earn.
fn worth(scoring: &Scoring, group: usize) -> f64 {
    let Group { members, aggregation, test_points, .. } = &scoring.groups[group];
    let of_member = |member: &Member| {
        if let Member::Group(inner) = member { worth(scoring, *inner) } else { *test_points }
    };
    let worth =
        if *aggregation == Aggregation::Sum { members.iter().map(of_member).sum() } else { *test_points };
    (worth * 1e6).round() / 1e6
}

impl<'a> Writer<'a, '_> {
    fn add_tests(&mut self, folder: &str, tests: &[&Test]) {
        for (place, test) in tests.iter().enumerate() {
            let name = numbered(place, tests.len(), &test.name);
            for (extension, data) in ["in", "ans"].into_iter().zip(self.tests[test.name.as_str()].1.clone()) {
                self.package.add(format!("{folder}/{name}.{extension}"), data);
            }
        }
    }

    fn add_settings(&mut self, folder: &str, on_reject: &str, grader: &str, worth: f64, more: &str) {
        let settings = format!("on_reject: {on_reject}\ngrader_flags: {grader}\nrange: 0 {worth}\n{more}");
        let accept_score = if more.contains("accept_score") { "" } else { "accept_score: 0\n" };
        self.package.add(format!("{folder}/testdata.yaml"), settings + accept_score);
    }

    /// The legacy grader has no prerequisites. So a group that has some starts with their tests once more, for no
    /// points, and stops there if one fails.
    fn add_group(&mut self, folder: &str, scoring: &Scoring, index: usize) {
        let (mut folder, best) = (folder.to_owned(), worth(scoring, index));
        let required = scoring.prerequisites(index).into_iter().flat_map(|group| tests_in(scoring, group));
        let required = Vec::from_iter(required.map(|name| self.tests[name].0));
        if !required.is_empty() {
            let name = &scoring.groups[index].name;
            self.package.warn(format!(
                "the format has no `requires`, so the group `{name}` repeats the tests that it requires"
            ));
            self.add_settings(&folder, "break", "first_error", best, "");
            self.add_settings(&format!("{folder}/1-required"), "break", "first_error", 0.0, "");
            self.add_tests(&format!("{folder}/1-required"), &required);
            folder += "/2-own";
        }
        let (mut tests, mut inner) = (Vec::new(), Vec::new());
        for member in &scoring.groups[index].members {
            match member {
                Member::Test(name) => tests.push(self.tests[name.as_str()].0),
                Member::Group(group) => {
                    inner.extend((!tests_in(scoring, *group).is_empty()).then_some(*group))
                }
            }
        }
        // Outside the groups, samples earn nothing, and have a folder of their own.
        tests.retain(|test| index > 0 || !test.is_sample() || inner.is_empty());
        let Group { aggregation, test_points, .. } = scoring.groups[index];
        let mut more = format!("accept_score: {test_points}\n");
        let problem = &self.package.judge.problem;
        if problem.has_jury() && !tests.is_empty() && aggregation != Aggregation::AllOrNothing {
            more += &format!("output_validator_flags: --worth {test_points}\n");
        }
        if let Some(test) = tests.first().filter(|test| problem.group_of(&test.name).is_some()) {
            let word = format!("{}-{}", index, plain_name(&scoring.groups[index].name));
            more += &format!("input_validator_flags: --group {word}\n");
            self.groups.insert(word, test);
        }
        match aggregation {
            Aggregation::Sum => {
                self.add_settings(&folder, "continue", "first_error accept_if_any_accepted", best, &more)
            }
            _ => self.add_settings(&folder, "break", "first_error min", best, &more),
        }
        if inner.is_empty() {
            return self.add_tests(&folder, &tests);
        }
        if !tests.is_empty() {
            self.add_settings(&format!("{folder}/ungrouped"), "break", "first_error", 0.0, "");
            self.add_tests(&format!("{folder}/ungrouped"), &tests);
        }
        for (place, group) in inner.iter().enumerate() {
            let name = numbered(place, inner.len(), &scoring.groups[*group].name);
            self.add_group(&format!("{folder}/{name}"), scoring, *group);
        }
    }
}
