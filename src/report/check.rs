//! What `judge check` finds, for the terminal, piece by piece as it is found.

use std::fmt::Write;

use super::detail::test_text;
use super::terminal::{Terminal, Verbosity};
use super::{Paint, added};
use crate::commands::check::mutants::{Fate, Mutation, Survivor};
use crate::commands::check::{Checked, Event, Findings, Standing};
use crate::model::{Excerpt, SolutionResult, TestResult, text};
use crate::store::Addition;

pub struct Report {
    paint: Paint,
    verbosity: Verbosity,
    width: Option<usize>,
    terminal: Terminal,
    /// The input that was shown last. Many mutants fail on the same one.
    shown: Option<Excerpt>,
}

impl Report {
    pub fn new(paint: Paint, verbosity: Verbosity, width: Option<usize>) -> Self {
        Self {
            paint,
            verbosity,
            width,
            terminal: Terminal::new(paint, verbosity, width, std::iter::empty()),
            shown: None,
        }
    }

    /// A solution that could not be judged gives no text here: that is an error, for stderr.
    pub fn text(&mut self, event: &Event<'_>) -> String {
        match event {
            Event::Started(problem) => self.paint.with(Paint::STRONG, problem) + "\n",
            Event::Found(findings) => self.findings(findings),
            Event::Judging(tasks) => {
                let rows = tasks.iter().map(|task| (task.path.as_str(), task.problem().id.as_str()));
                self.terminal = Terminal::new(self.paint, self.verbosity, self.width, rows);
                String::new()
            }
            Event::Judged(judged) => judged.iter().map(|solution| self.solution(solution)).collect(),
            Event::Mutants { count, path } => {
                format!("\nFound {} of {path}\n", text::counted(*count, "mutant"))
            }
            Event::Survivor(survivor) => self.survivor(survivor),
            Event::Mutated(mutation) => self.mutation(mutation),
        }
    }

    pub fn conclusion(&self, checked: &Checked) -> String {
        let (style, words) = match checked.standing {
            Standing::Sound => (Paint::GOOD, "is sound"),
            Standing::InDoubt => (Paint::NOTICE, "passes, but the warnings leave it in doubt"),
            Standing::HadGaps => {
                (Paint::NOTICE, "had tests that missed bugs; the new ones catch them, so check it again")
            }
            Standing::HasGaps => (Paint::BAD, "has tests that miss bugs"),
            Standing::Faulty => (Paint::BAD, "has faults"),
            Standing::Interrupted => (Paint::NOTICE, "was interrupted; these are the results so far"),
        };
        self.paint.with(style.bold(), format_args!("{} {words}", checked.problem)) + "\n\n"
    }

    fn findings(&self, findings: &Findings) -> String {
        let lists = [
            ("ok:", Paint::GOOD, &findings.facts),
            ("updated:", Paint::NOTICE, &findings.updated),
            ("warning:", Paint::NOTICE, &findings.warnings),
            ("fault:", Paint::BAD, &findings.faults),
        ];
        let mut out = String::new();
        for (label, style, lines) in lists {
            out.extend(lines.iter().map(|line| format!("  {} {line}\n", self.paint.with(style, label))));
        }
        out
    }

    fn solution(&self, solution: &SolutionResult) -> String {
        let mut out = self.terminal.solution(solution, false, None);
        let catchers = text::listed(solution.failures().map(|test| &test.name), 6);
        if solution.passed && !catchers.is_empty() && self.verbosity == Verbosity::Normal {
            out += &(self.paint.with(Paint::FAINT, format_args!("      caught by {catchers}")) + "\n");
        }
        out
    }

    fn survivor(&mut self, Survivor { mutant, path, line, fate }: &Survivor) -> String {
        let paint = self.paint;
        let edit = text::visible(text::clip(&mutant.edit, 200));
        let what = format!("{path}:{}:{}: {edit}", mutant.line, mutant.column);
        match fate {
            Fate::Missed(result) => format!(
                "{}  {what} {}\n{} {}\n{}\n",
                paint.with(Paint::BAD.bold(), "MISSED"),
                paint.with(Paint::FAINT, format_args!("({})", mutant.bug.name())),
                paint.with(Paint::FAINT, format_args!("{:>5} |", mutant.line)),
                text::visible(text::clip(line, 200)),
                self.counterexample(result),
            ),
            Fate::PerhapsHarmless(inputs) => format!(
                "{}  {what} {}\n",
                paint.with(Paint::NOTICE, "perhaps harmless"),
                paint.with(Paint::FAINT, format_args!("(passes {inputs} more inputs)")),
            ),
            Fate::NotSearched => format!("{}  {what}\n", paint.with(Paint::NOTICE, "not searched")),
        }
    }

    fn counterexample(&mut self, result: &TestResult) -> String {
        let input = result.evidence.as_ref().map(|evidence| evidence.input.clone());
        let is_repeated = self.shown == input && input.as_ref().is_some_and(|input| input.omitted_bytes == 0);
        self.shown = input;
        if is_repeated {
            return test_text(
                &TestResult { name: "the same input".into(), evidence: None, ..result.clone() },
                self.paint,
            );
        }
        test_text(result, self.paint)
    }

    fn mutation(&self, Mutation { tally, saved, .. }: &Mutation) -> String {
        let counts = [
            (tally.caught, "caught"),
            (tally.missed, "missed"),
            (tally.harmless, "perhaps harmless"),
            (tally.not_searched, "not searched"),
            (tally.not_compiled, "did not compile"),
            (tally.not_tried, "not tried"),
        ];
        let total = text::counted(counts.iter().map(|(count, _)| count).sum(), "mutant");
        let shown = counts.iter().enumerate().filter(|(place, (count, _))| *place < 2 || *count > 0);
        let parts: Vec<String> = shown.map(|(_, (count, what))| format!("{count} {what}")).collect();
        let mut out = format!("{}: {}\n", self.paint.with(Paint::STRONG, total), parts.join(", "));
        match saved {
            Some(Addition::Done(tests)) => {
                for test in tests {
                    let _ = writeln!(out, "{}", added::line(test));
                    out += &self.findings(&Findings::of_warnings(test.warnings.clone()));
                }
            }
            None if tally.missed > 0 => {
                let _ = writeln!(
                    out,
                    "  {} add --save to keep the fewest tests that catch them",
                    self.paint.with(Paint::FAINT, "next:")
                );
            }
            // Only a given answer can be disputed.
            Some(Addition::Disputed(_)) | None => {}
        }
        out
    }
}
