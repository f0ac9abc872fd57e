//! An ICPC (Kattis) problem package, in the legacy, 2023-07-draft or 2025-09 version.

mod data;
mod scoring;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use yaml::{Yaml, scalar};

use super::sites::{ICPC, ICPC_LEGACY_TIME_RULE, ICPC_TIME_RULE, ICPC_VALIDATION_TIME};
use crate::config::{Languages, units};
use crate::diagnostic::{Diagnostic, Result, file_name, lower_extension, shown};
use crate::files::{MAX_SETTINGS_BYTES, children, read_text};
use crate::model::{
    BuildRules, Convention, Grading, JuryProgram, Naming, Problem, Source, StatedLimits, Test, TestFolder,
    TimeRule,
};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source", "source_url", "license",
    "rights_owner", "embargo_until", "keywords", "limits", "validation", "validator_flags", "grading", "scoring",
    "languages", "allow_file_writing", "constants",
];

#[rustfmt::skip]
const LIMIT_KEYS: &[&str] = &[
    "memory", "output", "code", "compilation_time", "compilation_memory", "validation_time", "validation_memory",
    "validation_output", "validation_passes", "time_multiplier", "time_safety_margin", "time_multipliers", "time_limit",
    "time_resolution", "time_for_AC_submissions",
];

/// What the readers of a package's parts share.
struct Package<'a> {
    dir: &'a Path,
    languages: &'a Languages,
    is_legacy: bool,
    constants: BTreeMap<String, String>,
    warnings: Vec<String>,
    not_checked: Vec<String>,
}

pub fn read(dir: &Path, languages: &Languages) -> Result<Problem> {
    let settings = Yaml::read(&dir.join("problem.yaml"), &BTreeMap::new())?;
    settings.allow_only(KEYS)?;
    let is_legacy = match settings.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft") => false,
        Some(other) => {
            let error = settings
                .error("problem_format_version", format!("the format version `{other}` is not supported"));
            return Err(error.help("the known versions are legacy, 2023-07-draft and 2025-09"));
        }
    };
    let constants = constants(&settings)?;
    let mut package =
        Package { dir, languages, is_legacy, constants, warnings: Vec::new(), not_checked: Vec::new() };
    let kinds = package.kinds(&settings)?;
    let is = |kind: &str| kinds.iter().any(|known| known == kind);
    let limits = settings.section("limits")?;
    limits.allow_only(LIMIT_KEYS)?;
    let grading =
        package.grading(&limits, is("custom") || !is_legacy, is("interactive"), is("multi-pass"))?;
    let uses_default_validator = grading.checkers.is_empty() && grading.interactor.is_none();
    let mut data = data::read(&mut package, settings.words("validator_flags")?, uses_default_validator)?;
    let scoring = is("scoring").then(|| scoring::read(&package, &data)).transpose()?;
    let tests = data.take_tests();
    if tests.iter().all(Test::is_sample) {
        package.warn(dir, "it has no secret tests");
    }
    let validators = package.input_validators();
    let (submissions, reference) = submissions::read(&mut package, &tests)?;
    let build_rules = package.build_rules(&settings, &limits)?;
    Ok(Problem {
        id: file_name(dir),
        title: settings.text("name").or_else(|| settings.section("name").ok()?.text("en")),
        dir: dir.to_owned(),
        statements: statements(dir),
        limits: StatedLimits {
            time: package.stated_time(&limits)?,
            memory: limits.number("memory", units::mebibytes)?.or(ICPC.limits.memory),
            output: limits.number("output", units::mebibytes)?.or(ICPC.limits.output),
        },
        time_rule: Some(package.time_rule(&limits)?),
        tests,
        grading,
        scoring,
        raw_inputs: true,
        reference: reference.map(|source| Source { build_rules: build_rules.clone(), ..source }),
        validators,
        submissions,
        build_rules,
        test_folder: TestFolder::folder(dir.join("data"), Naming::Within(&["secret/", "sample/"])),
        secrets: vec![dir.join("data")],
        warnings: package.warnings,
        not_checked: package.not_checked,
        ..Problem::default()
    })
}

/// `name` and `name.variant`, each to its text.
fn constants(settings: &Yaml) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for (name, value) in settings.section("constants")?.entries() {
        let variants = value
            .as_object()
            .cloned()
            .unwrap_or_else(|| [("value".to_owned(), value.clone())].into_iter().collect());
        constants.extend(variants.get("value").and_then(scalar).map(|text| (name.clone(), text)));
        constants.extend(
            variants
                .iter()
                .filter_map(|(variant, value)| Some((format!("{name}.{variant}"), scalar(value)?))),
        );
    }
    Ok(constants)
}

fn statements(dir: &Path) -> BTreeMap<String, PathBuf> {
    let files = ["problem_statement", "statement"].iter().flat_map(|name| children(&dir.join(name)));
    let languages = files.filter_map(|path| match file_name(&path).split('.').collect::<Vec<_>>()[..] {
        ["problem", "tex" | "md"] => Some(("en".to_owned(), path)),
        ["problem", language, "tex" | "md"] => Some((language.to_owned(), path)),
        _ => None,
    });
    languages.collect()
}

/// Entries whose names the format allows, in its order.
fn entries(dir: &Path) -> Vec<PathBuf> {
    let is_allowed = |name: &str| {
        !name.starts_with(['.', '-'])
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
    };
    children(dir)
        .into_iter()
        .filter(|path| is_allowed(&file_name(path)) && lower_extension(path) != "disabled")
        .collect()
}

impl Package<'_> {
    fn warn(&mut self, path: &Path, message: &str) {
        self.warnings.push(format!("{}: {message}", shown(path)));
    }

    /// The words of `type` and of the legacy `validation`. Refuses what would change a verdict unnoticed.
    fn kinds(&mut self, settings: &Yaml) -> Result<Vec<String>> {
        const KNOWN: [&str; 7] =
            ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
        if settings.text("type").is_some_and(|kinds| kinds.trim().contains(' ')) {
            self.warn(&settings.path, "`type` should be a list; it was read as one");
        }
        for key in ["type", "validation"] {
            match settings.words(key)?.iter().find(|kind| !KNOWN.contains(&kind.as_str())) {
                Some(kind) if kind == "submit-answer" => {
                    return Err(settings.error(key, "submit-answer problems are not supported"));
                }
                Some(kind) => {
                    return Err(settings.error(key, format!("unknown {key} `{kind}`")).suggest(kind, KNOWN));
                }
                None => {}
            }
        }
        for (folder, what) in [("graders", "custom graders"), ("static_validator", "static validators")] {
            if !entries(&self.dir.join(folder)).is_empty() {
                return Err(Diagnostic::new(format!("{what} are not supported")).file(&self.dir.join(folder)));
            }
        }
        for key in ["grading", "scoring"] {
            if settings.section(key)?.text("objective").as_deref() == Some("min") {
                self.warn(&settings.path, "a lower score is better in this problem");
            }
        }
        Ok([settings.words("type")?, settings.words("validation")?].concat())
    }

    fn build_rules(&self, settings: &Yaml, limits: &Yaml) -> Result<BuildRules> {
        let own_name =
            |code: String| self.languages.named(&code).map_or(code, |language| language.name.clone());
        let overlays = children(&self.dir.join("include")).into_iter();
        let allowed = settings.words("languages")?;
        Ok(BuildRules {
            overlays: overlays.map(|folder| (own_name(file_name(&folder)), folder)).collect(),
            constants: self.constants.clone(),
            defines: ICPC.defines,
            languages: (!allowed.is_empty() && allowed != ["all"])
                .then(|| allowed.into_iter().map(own_name).collect()),
            max_code_bytes: limits.number("code", |kibibytes| units::mebibytes(kibibytes / 1024.0))?,
            compiler_limits: StatedLimits {
                time: limits.number("compilation_time", units::seconds)?,
                memory: limits.number("compilation_memory", units::mebibytes)?,
                output: None,
            },
            is_kept_cheap: false,
        })
    }

    fn tool(&self, path: PathBuf) -> JuryProgram {
        JuryProgram {
            source: Source { constants: self.constants.clone(), ..Source::tool(path) },
            convention: Convention::Kattis,
        }
    }

    fn grading(
        &mut self,
        limits: &Yaml,
        may_be_custom: bool,
        is_interactive: bool,
        is_multi_pass: bool,
    ) -> Result<Grading> {
        let (single, several) = (self.dir.join("output_validator"), self.dir.join("output_validators"));
        let programs = match &entries(&single)[..] {
            [] => entries(&several),
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![single.clone()],
        };
        let mut checkers: Vec<JuryProgram> = programs.into_iter().map(|path| self.tool(path)).collect();
        if !may_be_custom && !checkers.is_empty() {
            self.warn(&several, "not used, because problem.yaml does not say `validation: custom`");
            checkers.clear();
        }
        if checkers.is_empty() && (is_interactive || is_multi_pass || (self.is_legacy && may_be_custom)) {
            let folder = if self.is_legacy { several } else { single };
            return Err(
                Diagnostic::new("this problem needs an output validator, and there is none").file(&folder)
            );
        }
        let passes = limits
            .number("validation_passes", |count| (2.0..=1000.0).contains(&count).then_some(count as u32))?;
        Ok(Grading {
            interactor: if is_interactive { checkers.pop() } else { None },
            checkers,
            passes: is_multi_pass.then_some(passes.unwrap_or(2)),
            jury_limits: StatedLimits {
                time: limits.number("validation_time", units::seconds)?.or(Some(ICPC_VALIDATION_TIME)),
                memory: limits.number("validation_memory", units::mebibytes)?,
                output: None,
            },
            ..Grading::default()
        })
    }

    fn input_validators(&mut self) -> Vec<JuryProgram> {
        let all = ["input_validators", "input_format_validators"]
            .iter()
            .flat_map(|name| entries(&self.dir.join(name)));
        let (known, unknown): (Vec<_>, Vec<_>) =
            all.partition(|path| path.is_dir() || self.languages.of_file(path).is_some());
        for path in
            unknown.iter().filter(|path| !["h", "hpp", "md"].contains(&lower_extension(path).as_str()))
        {
            self.not_checked
                .push(format!("the validator {} was not run: its language is not supported", shown(path)));
        }
        for folder in
            ["invalid_input", "invalid_output", "valid_output"].map(|name| self.dir.join("data").join(name))
        {
            if !entries(&folder).is_empty() {
                self.not_checked
                    .push(format!("the validators' self-tests in {} were not run", shown(&folder)));
            }
        }
        known.into_iter().map(|path| self.tool(path)).collect()
    }

    fn stated_time(&self, limits: &Yaml) -> Result<Option<Duration>> {
        let (stated, file) = (limits.number("time_limit", units::seconds)?, self.dir.join(".timelimit"));
        if stated.is_some() || !file.exists() {
            return Ok(stated);
        }
        let seconds = read_text(&file, MAX_SETTINGS_BYTES)?.trim().parse().ok().and_then(units::seconds);
        seconds.map(Some).ok_or_else(|| {
            Diagnostic::new("this should hold the time limit in seconds, like `2`").file(&file)
        })
    }

    fn time_rule(&self, limits: &Yaml) -> Result<TimeRule> {
        let factor =
            |yaml: &Yaml, key| yaml.number(key, |factor| (1.0..=1000.0).contains(&factor).then_some(factor));
        let multipliers = limits.section("time_multipliers")?;
        multipliers.allow_only(&["ac_to_time_limit", "time_limit_to_tle"])?;
        let defaults = if self.is_legacy { ICPC_LEGACY_TIME_RULE } else { ICPC_TIME_RULE };
        Ok(TimeRule {
            accepted_factor: factor(&multipliers, "ac_to_time_limit")?
                .or(factor(limits, "time_multiplier")?)
                .unwrap_or(defaults.accepted_factor),
            too_slow_factor: factor(&multipliers, "time_limit_to_tle")?
                .or(factor(limits, "time_safety_margin")?)
                .unwrap_or(defaults.too_slow_factor),
            resolution: limits.number("time_resolution", units::seconds)?.unwrap_or(defaults.resolution),
        })
    }
}
