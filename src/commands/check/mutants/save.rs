//! `--save`: the fewest inputs that catch every missed mutant, and inputs for the bounds that no test reaches.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::bounds::{at_bounds, at_bounds_of_group};
use super::search::{MutantSearch, Target};
use crate::commands::Context;
use crate::diagnostic::Result;
use crate::exec::Runner;
use crate::judge::{Case, Judge};
use crate::model::Problem;
use crate::store::{Addition, Name, NewTest, Overwrite};
use crate::workers::Workers;

pub fn save(context: &Context, home: &Problem, search: &MutantSearch<'_>, seed: u64) -> Result<Addition> {
    let (workers, judge) = (&context.workers, &*search.judge);
    let catchers = catchers(workers, search);
    let at_bounds = at_bounds(workers, judge, &catchers, seed)?;
    let named = |stem: &'static str, inputs: Vec<Vec<u8>>| inputs.into_iter().map(move |input| (stem, input));
    let mut tests = Vec::new();
    let mut placed = Vec::new();
    for (stem, input) in named("mutant", catchers).chain(named("bound", at_bounds)) {
        placed.push((group_for(judge, &mut workers.runner(), &input)?, stem, input));
    }
    for group in judge.problem.constraints.keys() {
        let folder = format!("{group}/");
        let new: Vec<&[u8]> =
            placed.iter().filter(|(place, ..)| *place == folder).map(|(.., input)| &input[..]).collect();
        let inputs = at_bounds_of_group(&mut workers.runner(), judge, group, &new, seed)?;
        placed.extend(inputs.into_iter().map(|input| (folder.clone(), "bound", input)));
    }
    for (folder, stem, input) in placed {
        let name = Name::Numbered(format!("{folder}{stem}"));
        tests.push(NewTest {
            origin: format!("the input for a {stem}"),
            name,
            input,
            answer: None,
            is_raw: true,
        });
    }
    context.store(judge, home, Overwrite::Nothing)?.add(workers, tests)
}

fn catchers(workers: &Workers, search: &MutantSearch<'_>) -> Vec<Vec<u8>> {
    let missed: Vec<&Target> = search.targets.iter().filter(|target| target.failure.is_some()).collect();
    let inputs: BTreeSet<&Vec<u8>> = missed.iter().filter_map(|target| target.failure.as_ref()).collect();
    let mut inputs = Vec::from_iter(inputs);
    inputs.sort_by_key(|input| input.len());
    let caught = workers.map("choosing the fewest tests", &inputs, |runner, input| {
        let is_caught = |target: &Target| {
            target.failure.as_ref() == Some(*input) || search.failure_on(runner, target, input).is_some()
        };
        missed
            .iter()
            .copied()
            .map(is_caught)
            .enumerate()
            .filter_map(|(id, is_caught)| is_caught.then_some(id))
            .collect()
    });
    fewest(&caught).into_iter().map(|id| inputs[id].clone()).collect()
}

/// Takes the set that covers the most, the earliest among equals, until all is covered. Then it drops any that
/// the later ones have made needless.
fn fewest<T: Ord>(sets: &[BTreeSet<T>]) -> Vec<usize> {
    let mut open: BTreeSet<&T> = sets.iter().flatten().collect();
    let mut chosen = Vec::new();
    while !open.is_empty() {
        let gain = |id: &usize| sets[*id].iter().filter(|member| open.contains(member)).count();
        let Some(best) = (0..sets.len()).min_by_key(|id| Reverse(gain(id))) else { break };
        open.retain(|member| !sets[best].contains(member));
        chosen.push(best);
    }
    for id in chosen.clone() {
        let is_covered =
            |member: &T| chosen.iter().any(|other| *other != id && sets[*other].contains(member));
        if sets[id].iter().all(is_covered) {
            chosen.retain(|other| *other != id);
        }
    }
    chosen
}

/// The folder, with its slash, in which the input would earn points: the first group whose constraints it keeps,
/// or else the last that has none.
fn group_for(judge: &Judge, runner: &mut Runner, input: &[u8]) -> Result<String> {
    let problem = &judge.problem;
    let folders =
        problem.scoring.iter().flat_map(|scoring| &scoring.folders).filter(|folder| *folder != "sample");
    let (narrow, wide): (Vec<&String>, Vec<&String>) =
        folders.partition(|folder| problem.constraints.contains_key(*folder));
    for folder in narrow.into_iter().chain(wide.into_iter().rev()) {
        let test = problem.new_test(&format!("{folder}/new"));
        if judge.validate(runner, &Case::new(&test, input.to_vec()))?.is_ok() {
            return Ok(format!("{folder}/"));
        }
    }
    Ok(String::new())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_that_later_ones_cover_is_dropped() {
        let sets = [vec![2, 3, 4, 5], vec![1, 2, 3], vec![4, 5, 6], vec![6]].map(BTreeSet::from_iter);
        assert_eq!(fewest(&sets), [1, 2]);
    }
}
