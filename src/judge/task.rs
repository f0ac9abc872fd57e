//! A problem, a solution and the user's flags, resolved once.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Judge, Settled, Sources};
use crate::config::Language;
use crate::diagnostic::{Result, shown};
use crate::exec::Runner;
use crate::inputs::Profile;
use crate::model::{
    Leniency, Limits, MIB, NamedFiles, Note, Owner, Problem, Scoring, Solution, Source, StatedLimits, Test,
    Verdict, show_bytes, show_duration, text,
};
use crate::toolchain::{Built, Mode};

/// What the user's flags say of how a solution is judged. They beat every file.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub limits: StatedLimits,
    pub time_factor: Option<f64>,
    pub files: NamedFiles,
    pub leniency: Leniency,
    pub checker: Option<PathBuf>,
    /// Solutions are built with run-time checks, and with `LOCAL` defined.
    pub is_debug: bool,
}

/// How one program is run, and how its output is compared.
#[derive(Clone, Debug)]
pub struct Rules {
    pub time: Duration,
    /// Before the room that the language's runtime needs.
    pub memory: u64,
    /// `None` leaves it to the size of the answer.
    pub output: Option<u64>,
    pub files: NamedFiles,
    /// The program may read stdin and write stdout in place of these files.
    pub may_use_streams: bool,
    pub leniency: Leniency,
}

impl Rules {
    pub fn resolve(judge: &Judge, flags: &Flags, language: &Language) -> Self {
        let (problem, stated) = (&judge.problem, judge.stated_limits(flags));
        let base = stated.resolve(0);
        // A limit that a flag gives is meant as it stands, so the site's allowance is not added to it.
        let site = judge.allowance(&language.name);
        let for_time = language.allowance(if flags.limits.time.is_some() { None } else { site });
        let for_memory = language.allowance(if flags.limits.memory.is_some() { None } else { site });
        Self {
            time: for_time.time(base.time).mul_f64(flags.time_factor.unwrap_or(1.0)),
            memory: for_memory.memory(base.memory),
            output: stated.output,
            files: NamedFiles {
                input: flags.files.input.clone().or_else(|| problem.files.input.clone()),
                output: flags.files.output.clone().or_else(|| problem.files.output.clone()),
            },
            may_use_streams: false,
            leniency: flags.leniency,
        }
    }

    /// For a build with run-time checks, which cost time and memory.
    pub fn with_room_for_checks(&self) -> Self {
        Self { time: self.time * 4, memory: self.memory * 3 + 256 * MIB, ..self.clone() }
    }

    pub fn limits(&self, answer_size: u64) -> Limits {
        StatedLimits { time: Some(self.time), memory: Some(self.memory), output: self.output }
            .resolve(answer_size)
    }
}

/// Whether large tests follow a task's own.
#[derive(Clone, Default)]
pub enum Large {
    #[default]
    NotDue,
    /// They are due, but the user has turned them off.
    Declined,
    Wanted(Vec<Profile>),
}

#[derive(Clone)]
pub struct Task {
    pub judge: Arc<Judge>,
    pub solution: Solution,
    pub language: Arc<Language>,
    pub rules: Rules,
    /// The solution, as reports name it.
    pub path: String,
    pub author: Option<String>,
    /// Its place among all the solutions of the run, whichever shard has them.
    pub order: usize,
    pub notes: Vec<Note>,
    pub warnings: Vec<String>,
    /// The tests beside the solution, which it may not read either.
    pub nearby: Option<Arc<Problem>>,
    /// Tests to run before the others. Results stay in test order.
    pub first: Vec<String>,
    pub large: Large,
    /// A search over small inputs follows its tests.
    pub is_searched: bool,
    /// The command that goes on with the same search, where there is one.
    pub stress_command: Option<String>,
    /// What `--problem` names.
    pub named_problem: Option<String>,
    pub settled: Settled,
    flags: Flags,
    /// It is judged on all the tests that earn points, so it gets a score.
    has_every_test: bool,
    /// `None` stands for the problem's own.
    tests: Option<Vec<Test>>,
}

impl Task {
    pub fn new(judge: &Arc<Judge>, mut solution: Solution, flags: &Flags) -> Result<Self> {
        judge.check_whole()?;
        let problem = &judge.problem;
        if !solution.source.is_tool {
            solution.source.build_rules.clone_from(&problem.build_rules);
        }
        let language = judge.builder.language(&solution.source)?;
        let mut rules = Rules::resolve(judge, flags, &language);
        if flags.is_debug && !language.check_flags.is_empty() {
            rules = rules.with_room_for_checks();
        }
        // The reference was written for the problem's own files, also when it is judged like a solution.
        if problem.reference.as_ref() == Some(&solution.source) {
            rules.files = problem.files.clone();
        }
        let task = Self {
            judge: judge.clone(),
            path: shown(&solution.source.path),
            solution,
            language,
            rules,
            author: None,
            order: 0,
            notes: Vec::new(),
            warnings: problem.warnings.clone(),
            nearby: None,
            flags: flags.clone(),
            first: Vec::new(),
            large: Large::NotDue,
            is_searched: false,
            stress_command: None,
            named_problem: None,
            settled: Settled::default(),
            has_every_test: true,
            tests: None,
        };
        task.log_rules(flags);
        Ok(task)
    }

    /// With other tests, which still include all that earn points.
    pub fn with_tests(self, tests: Vec<Test>) -> Self {
        Self { tests: Some(tests), ..self }
    }

    /// With only these tests, and so with no score.
    pub fn with_only(self, tests: Vec<Test>) -> Self {
        Self { has_every_test: false, ..self.with_tests(tests) }
    }

    /// The same solution in another language or standard, under the limits that go with that.
    pub fn with_source(&self, source: Source) -> Result<Self> {
        let task = Self::new(&self.judge, Solution { source, ..self.solution.clone() }, &self.flags)?;
        Ok(Self { nearby: self.nearby.clone(), ..task })
    }

    pub fn problem(&self) -> &Problem {
        &self.judge.problem
    }

    pub fn owner(&self) -> Owner {
        Owner { author: self.author.clone(), problem: Some(self.problem().id.clone()) }
    }

    pub fn has_every_test(&self) -> bool {
        self.has_every_test
    }

    /// `None` when it gets no score.
    pub fn scoring(&self) -> Option<&Scoring> {
        if self.has_every_test { self.problem().scoring.as_ref() } else { None }
    }

    pub fn tests(&self) -> &[Test] {
        self.tests.as_deref().unwrap_or(&self.problem().tests)
    }

    pub fn large_profiles(&self) -> &[Profile] {
        if let Large::Wanted(profiles) = &self.large { profiles } else { &[] }
    }

    /// The same code in a faster runtime that the problem's site offers, as PyPy is for Python.
    pub fn in_faster_language(&self) -> Option<Self> {
        // Every site whose statements are read offers PyPy.
        let is_offered =
            |name: &&String| self.judge.allowance(name).is_some() || self.judge.sources.statement.is_some();
        let name = self.language.faster.as_ref().filter(is_offered)?;
        self.with_source(Source { language: Some(name.clone()), ..self.solution.source.clone() }).ok()
    }

    /// Whether the limit that this verdict is about is only the judge's default.
    pub fn has_default_limit(&self, verdict: Verdict) -> bool {
        let stated = self.judge.stated_limits(&self.flags);
        (verdict == Verdict::Tle && stated.time.is_none())
            || (verdict == Verdict::Mle && stated.memory.is_none())
    }

    /// The problem and the flags that give `gen` and `spec` the same inputs, ready for a shell.
    pub fn input_words(&self) -> String {
        let Sources { statement, bounds, .. } = &self.judge.sources;
        self.problem_word()
            + &statement.as_ref().map(|statement| statement.flag()).unwrap_or_default()
            + &bounds.flags()
    }

    /// With what `--problem` named, which the commands that it prints must name too.
    pub fn named(mut self, problem: Option<String>) -> Self {
        self.named_problem = problem;
        let draft = self.judge.sources.draft.as_ref();
        self.warnings.extend(draft.map(|draft| draft.introduction(&self.input_words())));
        self
    }

    /// Names the problem in a command that is printed, ready for a shell.
    pub fn problem_word(&self) -> String {
        // With `--command`, the path is the command, which names no problem.
        let own = if self.solution.source.command.is_some() { &self.problem().id } else { &self.path };
        let name = self.named_problem.as_ref().unwrap_or(own);
        text::shell_word(&text::operand(name))
    }

    pub fn build(&self, runner: &mut Runner, mode: Mode) -> Result<Built> {
        let problems = [self.problem()].into_iter().chain(self.nearby.as_deref());
        let secrets: Vec<&PathBuf> = problems.flat_map(Problem::all_secrets).collect();
        let mode = if self.flags.is_debug && mode != Mode::Trial { Mode::Debug } else { mode };
        self.judge.builder.build(&self.judge.harnessed(&self.solution.source), &secrets, mode, runner)
    }

    fn log_rules(&self, flags: &Flags) {
        let layers = self.judge.limits(flags);
        let origin = |is_stated: fn(&StatedLimits) -> bool| {
            layers.iter().find(|(_, limits)| is_stated(limits)).map_or("the defaults", |(name, _)| name)
        };
        log::debug!(
            "settings: {} runs as {} with {} (from {}) and {} (from {}), after any factor or bonus; {:?}; {:?}",
            self.path,
            self.language.name,
            show_duration(self.rules.time),
            origin(|limits| limits.time.is_some()),
            show_bytes(self.rules.memory),
            origin(|limits| limits.memory.is_some()),
            self.problem().grading.comparison.with(self.rules.leniency),
            self.rules.files,
        );
    }
}
