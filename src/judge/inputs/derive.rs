//! Runs the programs that reading a testlib validator takes, and caches what was read.

use std::time::{Duration, Instant};

use super::{Inputs, METHOD};
use crate::cache::Key;
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::{Capture, Role, Runner};
use crate::files::read_text;
use crate::infer::{self, Inferred};
use crate::model::{JuryProgram, Limits, MIB, Source};
use crate::statement::Statement;
use crate::toolchain::MAX_SOURCE_BYTES;

/// For all the validator's runs on probes, which as a rule take a fraction of a second.
const PROBING_TIME: Duration = Duration::from_secs(20);
const PREPROCESSOR_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: 1024 * MIB, output: 16 * MIB };

impl<'a> Inputs<'a> {
    /// The first validator that uses testlib, and its code.
    pub(super) fn testlib_validator(self) -> Option<&'a (Source, String)> {
        let read = |jury: &JuryProgram| {
            let code = read_text(&jury.source.path, MAX_SOURCE_BYTES).ok()?;
            code.contains("registerValidation").then(|| (jury.source.clone(), code))
        };
        let validators = &self.judge.sources.validators;
        self.judge.known.testlib_validator.get_or_init(|| validators.iter().find_map(read)).as_ref()
    }

    pub(super) fn derive(
        self,
        runner: &mut Runner,
        source: &Source,
        code: &str,
        statement: Option<&Statement>,
    ) -> Result<Inferred> {
        let (path, samples, cache) = (shown(&source.path), self.samples(runner), &self.judge.builder.cache);
        let key = Key::new("spec")
            .about(&path)
            .with(METHOD)
            .with_all(self.validator_ids(runner)?)
            .with_all(
                statement.into_iter().flat_map(|statement| [statement.file_name(), statement.text.clone()]),
            )
            .with_all(&samples);
        let derived = match cache.find(&key, |_| true) {
            Some((_, derived)) => derived,
            None => {
                let code = self.preprocessed(runner, source, code)?;
                let derived = self.probe(runner, &code, samples, statement)?;
                cache.publish(&key, cache.begin()?, &derived);
                derived
            }
        };
        derived.map_err(|reason| Diagnostic::new(format!("{path} {reason}")))
    }

    /// With its macros and `#if`s worked out by its own compiler. Headers are left out, since the reader knows
    /// testlib's functions by their names. Comments are kept, since one may say that a bound was made up.
    fn preprocessed(self, runner: &mut Runner, source: &Source, code: &str) -> Result<String> {
        let language = self.judge.builder.language(source)?;
        let defines =
            ["ONLINE_JUDGE"].iter().chain(source.build_rules.defines).map(|name| format!("-D{name}"));
        let arguments = ["-x", "c++", "-E", "-C", "-nostdinc", "-w", "-"].map(String::from);
        let words =
            language.compile.iter().take(1).chain(&language.flags).cloned().chain(defines).chain(arguments);
        let compiler =
            self.judge.program(runner, &Source { command: Some(words.collect()), ..source.clone() })?;
        let is_include =
            |line: &str| line.trim().strip_prefix('#').is_some_and(|rest| rest.trim().starts_with("include"));
        let own: String = code.split_inclusive('\n').filter(|line| !is_include(line)).collect();
        runner.fresh_dir(Role::Compiler)?;
        let command = compiler.command(Role::Compiler, [""; 0], PREPROCESSOR_LIMITS);
        let finished = runner.run(command, &Capture::holding(own.as_bytes()))?;
        if finished.outcome.exit_code() != Some(0) {
            return Err(compiler.fault("the preprocessor", &finished));
        }
        Ok(String::from_utf8_lossy(&finished.stdout.bytes()?).into_owned())
    }

    /// The outer error is a passing one, and the inner one comes again for the same validator.
    fn probe(
        self,
        runner: &mut Runner,
        code: &str,
        mut samples: Vec<Vec<u8>>,
        statement: Option<&Statement>,
    ) -> Result<std::result::Result<Inferred, String>> {
        let (test, started, mut fault) = (self.judge.problem.new_test("generated"), Instant::now(), None);
        let mut accepts = |input: &[u8]| {
            if fault.is_none() && started.elapsed() > PROBING_TIME {
                fault = Some(Diagnostic::new("the validator is too slow to derive a spec from"));
            }
            fault.is_none()
                && self.is_valid(runner, &test, input).unwrap_or_else(|error| {
                    fault = Some(error);
                    false
                })
        };
        samples.retain(|input| accepts(input));
        let given = statement.map(|_| self.given_samples()).unwrap_or_default();
        let given: Vec<&str> = given.iter().map(String::as_str).collect();
        let derived = infer::from_validator(
            code,
            &samples,
            statement.map(|statement| (statement, &given[..])),
            &mut accepts,
        );
        fault.map_or(Ok(derived), Err)
    }
}
