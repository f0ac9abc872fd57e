//! A test with its data at hand, and that data as a program reads it.

use std::io::{self, Write};
use std::time::Duration;

use super::{Judge, Part};
use crate::cache::{self, Key, no_room};
use crate::diagnostic::Result;
use crate::exec::{Capture, Role, Runner};
use crate::files::{self, MAX_HELD_BYTES};
use crate::infer::MAX_SAMPLE_BYTES;
use crate::model::{Data, Input, Limits, MIB, Recipe, Source, Test};
use crate::toolchain::Program;

const GENERATOR_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: 2048 * MIB, output: MAX_HELD_BYTES };

/// One input, stored, pasted or generated, and perhaps its answer. `test` gives its name and its arguments.
#[derive(Clone)]
pub struct Case<'a> {
    pub test: &'a Test,
    pub input: Data,
    pub answer: Option<Data>,
}

impl<'a> Case<'a> {
    pub fn new(test: &'a Test, input: impl Into<Data>) -> Self {
        Self { test, input: input.into(), answer: None }
    }

    /// With whatever the test has on disk.
    pub fn stored(test: &'a Test) -> Option<Self> {
        Some(Self { test, input: test.stored_input()?.clone(), answer: test.answer.clone() })
    }
}

pub fn run_generator(runner: &mut Runner, generator: &Program, args: &[String]) -> Result<Capture> {
    let finished = runner.run(generator.command(Role::Solution, args, GENERATOR_LIMITS), &Capture::EMPTY)?;
    if finished.outcome.exit_code() != Some(0) {
        return Err(
            generator.fault(&format!("with the arguments [{}], the generator", args.join(" ")), &finished)
        );
    }
    Ok(finished.stdout)
}

impl Judge {
    /// The programs that [`Judge::case`] runs for this test. With none, it takes no time.
    pub fn makers_of<'a>(&'a self, test: &'a Test) -> Vec<&'a Source> {
        let mut makers = Vec::new();
        if let Input::Generated { generator, .. } | Input::Listed(Recipe::Program { generator, .. }) =
            &test.input
        {
            makers.push(&**generator);
        }
        if let Input::Listed(_) = test.input {
            makers.extend(self.sources_of(Part::Validators));
        }
        if test.answer.is_none() {
            makers.extend(self.reference());
        }
        makers
    }

    /// Generates the test's input and answers it, where they are not stored. Both are cached.
    pub fn case<'a>(&self, runner: &mut Runner, test: &'a Test) -> Result<Case<'a>> {
        let mut case = Case { test, input: self.input(runner, test)?, answer: test.answer.clone() };
        if case.answer.is_none()
            && let Some(reference) = self.reference()
        {
            let reference = self.program(runner, reference)?;
            let how = format!(
                "{:?}",
                (
                    &self.problem.files,
                    self.problem.raw_inputs,
                    self.problem.drops_crlf,
                    self.encoding(),
                    &test.args
                )
            );
            let input = cache::digest(files::open(&case.input)?)?;
            let key = Key::new("answer").about(&test.name).with(&reference.id).with(input).with(how);
            case.answer = Some(self.cached(&key, || self.run_reference(runner, &reference, &case))?);
        }
        Ok(case)
    }

    pub fn input(&self, runner: &mut Runner, test: &Test) -> Result<Data> {
        match &test.input {
            Input::Stored(data) => Ok(data.clone()),
            Input::Generated { generator, args } => {
                let generator = self.program(runner, generator)?;
                let key = Key::new("input").about(&test.name).with(&generator.id).with_all(args);
                self.cached(&key, || run_generator(runner, &generator, args))
            }
            Input::Listed(recipe) => {
                let key = self.listed_key(runner, test, recipe)?;
                self.cached(&key, || Ok(Capture::holding(&self.make_listed(runner, test, recipe)?)))
            }
        }
    }

    /// Covers what validates the input too, so that one in the cache is known to be valid.
    fn listed_key(&self, runner: &mut Runner, test: &Test, recipe: &Recipe) -> Result<Key> {
        let constraints = self.problem.constraints_of(&test.name).map(|(_, constraints)| &constraints.text);
        let how = format!(
            "{:?}",
            (
                recipe,
                self.problem.group_of(&test.name),
                constraints,
                self.problem.raw_inputs,
                self.encoding()
            )
        );
        let mut key = Key::new("listed")
            .about(&test.name)
            .with(how)
            .with_all(self.sources.spec.iter().filter_map(|path| cache::digest_file(path)));
        let generator =
            if let Recipe::Program { generator, .. } = recipe { Some(&**generator) } else { None };
        for source in self.sources_of(Part::Validators).into_iter().chain(generator) {
            key = key.with(&self.program(runner, source)?.id);
        }
        Ok(key)
    }

    /// Afresh, and not from the cache.
    pub fn make_listed(&self, runner: &mut Runner, test: &Test, recipe: &Recipe) -> Result<Vec<u8>> {
        let (generator, args) = match recipe {
            Recipe::Spec { draw, seed } => return self.inputs().draw(runner, test, *draw, *seed),
            Recipe::Program { generator, args } => (self.program(runner, generator)?, args),
        };
        let input = run_generator(runner, &generator, args)?.bytes()?;
        let origin = format!("{} (from {})", test.name, generator.path);
        self.tidied_if_needed(runner, test, input)?.map_err(|objection| objection.named(origin))
    }

    /// What `make` gives, from the cache if it is there.
    pub fn cached(&self, key: &Key, make: impl FnOnce() -> Result<Capture>) -> Result<Data> {
        let entry =
            self.builder.cache.get_or_make(key, |dir| make()?.save_as(&dir.join("data")).map_err(no_room))?;
        let data = Data::File(entry.files().join("data"));
        super::lock(&self.uncached).extend(entry.keep_if_private());
        Ok(data)
    }

    /// The bytes that a program would read.
    pub fn read(&self, data: &Data) -> Result<Vec<u8>> {
        if !self.problem.raw_inputs {
            return files::clean(data, self.encoding());
        }
        let bytes = files::read(data)?;
        if !self.problem.drops_crlf {
            return Ok(bytes);
        }
        let mut cleaned = Vec::with_capacity(bytes.len());
        files::copy_clean(&mut bytes.as_slice(), &mut cleaned)?;
        Ok(cleaned)
    }

    /// The same, if it is small enough to learn a format from.
    pub fn read_small(&self, data: &Data) -> Option<Vec<u8>> {
        (files::size(data) <= MAX_SAMPLE_BYTES).then(|| self.read(data).ok())?
    }

    /// A program's stdin. Copying a large input would take as long as a fast program does, so a clean one is
    /// handed over as it is, where the program can neither change it nor needs to open it again.
    pub(super) fn stdin_for(&self, runner: &Runner, program: &Program, input: &Data) -> Result<Capture> {
        if let Some(path) = input.path()
            && program.habits.only_reads_stdin
            && runner.protects_files()
            && files::size(input) > MIB
            && let Ok(file) = std::fs::File::open(path)
            && files::is_large_and_clean(&file)
        {
            return Ok(Capture::File(file));
        }
        self.load(input)
    }

    /// The same bytes in a private copy. It hides the file's path, and lets a program reopen `/dev/stdin`.
    pub fn load(&self, data: &Data) -> Result<Capture> {
        if files::size(data) <= MIB {
            return Ok(Capture::Bytes(self.read(data)?));
        }
        let is_raw = self.problem.raw_inputs;
        let mut reader = if is_raw { files::open(data)? } else { files::open_text(data, self.encoding())?.0 };
        if is_raw && !self.problem.drops_crlf {
            return Ok(Capture::written(|file: &mut dyn Write| io::copy(&mut reader, file).map(drop))?);
        }
        Ok(Capture::written(|file| files::copy_clean(&mut reader, file))?)
    }
}
