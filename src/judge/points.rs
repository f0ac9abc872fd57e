//! Turns what a checker gives into a test's points. Partial credit from a testlib checker is a WA.

use super::protocol::Credit;
use super::{Case, Judge};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::model::{Aggregation, Group, Scoring, TestResult, Verdict};

const SLACK: f64 = 1e-9;

impl Judge {
    pub(super) fn award(
        &self,
        runner: &mut Runner,
        case: &Case<'_>,
        result: &mut TestResult,
        credit: Option<Credit>,
    ) -> Result<()> {
        let Some(scoring) = &self.problem.scoring else { return award_in(None, result, credit) };
        let group = self.groups_by_test.get(&case.test.name).map(|index| &scoring.groups[*index]);
        let worth = case.test.points.or(group.map(|group| group.test_points)).unwrap_or(0.0);
        match credit {
            Some(Credit::PartialPoints(points))
                if result.verdict == Verdict::Ac && (worth == 0.0 || case.test.points.is_some()) =>
            {
                let full = if worth == 0.0 { self.full_points(runner, case, scoring)? } else { worth };
                if points < full - SLACK {
                    result.verdict = Verdict::Wa;
                }
                result.score = group.map(|_| points.min(worth));
                Ok(())
            }
            _ => award_in(group, result, credit),
        }
    }

    /// What a right output earns on an input that has no points of its own, such as a generated one: as
    /// much as its answer does, and no less than the cheapest test is worth.
    fn full_points(&self, runner: &mut Runner, case: &Case<'_>, scoring: &Scoring) -> Result<f64> {
        let worths = self.problem.tests.iter().filter_map(|test| {
            test.points.or_else(|| Some(scoring.groups[*self.groups_by_test.get(&test.name)?].test_points))
        });
        let cheapest = worths.filter(|worth| *worth > 0.0).reduce(f64::min).unwrap_or(0.0);
        if self.problem.needs_answers()
            && let Some(answer) = &case.answer
            && let Some(Credit::PartialPoints(points)) =
                self.check_output(runner, case, &self.load(answer)?)?.credit
        {
            // A test that is stated to be worth nothing, such as a sample, may earn less than any other.
            let is_stated = self.groups_by_test.contains_key(&case.test.name);
            return Ok(if is_stated && points == 0.0 { 0.0 } else { points.max(cheapest) });
        }
        Ok(cheapest)
    }
}

fn award_in(group: Option<&Group>, result: &mut TestResult, credit: Option<Credit>) -> Result<()> {
    let fault = |message: &str| Err(Diagnostic::fault(format!("the checker {message}")));
    let worth = group.map_or(1.0, |group| group.test_points);
    let points = match (credit, group) {
        (Some(Credit::Points(_) | Credit::Fraction(_)), Some(group))
            if result.verdict == Verdict::Wa && (group.capped || group.unbounded) =>
        {
            return fault("rejects the output, yet gives it a score");
        }
        _ if result.verdict != Verdict::Ac => group.map_or(0.0, |group| group.reject_points),
        (Some(Credit::PartialPoints(_)), None) => {
            return fault("gives points, but the problem has no groups");
        }
        (Some(Credit::PartialShare(share)), _) => {
            if share < 1.0 {
                result.verdict = Verdict::Wa;
            }
            share * worth
        }
        (Some(Credit::PartialPoints(points)), _) => {
            if points < worth - SLACK {
                result.verdict = Verdict::Wa;
            }
            points
        }
        (Some(_), Some(group)) if group.capped && group.aggregation == Aggregation::AllOrNothing => {
            return fault("gives a score in a pass-fail group");
        }
        (Some(Credit::Points(points)), _) => points,
        (_, Some(group)) if group.unbounded => {
            return fault("wrote no score.txt, which an unbounded score needs");
        }
        (Some(Credit::Fraction(fraction)), _) => fraction * worth,
        (None, _) => worth,
    };
    if group.is_some_and(|group| group.capped && !(0.0..=worth + SLACK).contains(&points)) {
        return fault(&format!("gives {points} points for a test that is worth {worth}"));
    }
    result.score = group.map(|_| points);
    Ok(())
}
