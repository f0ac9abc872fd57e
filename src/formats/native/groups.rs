//! The `[[groups]]` of `problem.toml`.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::config::TomlFile;
use crate::diagnostic::Result;
use crate::files::archive::inner_path;
use crate::model::{Aggregation, Constraints, Group, Member, Problem, Scoring, Test, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    name: Spanned<String>,
    points: Spanned<f64>,
    #[serde(default)]
    scoring: GroupScoring,
    #[serde(default)]
    requires: Vec<Spanned<String>>,
    constraints: Option<Spanned<String>>,
}

impl GroupTable {
    pub fn name(&self) -> &str {
        self.name.get_ref()
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GroupScoring {
    #[default]
    #[serde(alias = "all")]
    AllOrNothing,
    Min,
    Sum,
}

pub fn add_groups(
    problem: &mut Problem,
    tables: &[GroupTable],
    tells_validators: bool,
    file: &TomlFile,
) -> Result<()> {
    let scoring = Scoring { tells_validators, ..scoring(tables, &mut problem.tests, file)? };
    for (table, group) in tables.iter().zip(&scoring.groups[1..]) {
        let name = text::visible(table.name());
        if group.members.is_empty() {
            problem.warnings.push(format!(
                "the group `{name}` has no tests yet, so it earns no points; they go in tests/{name}/"
            ));
        }
        let Some(constraints) = &table.constraints else { continue };
        if problem.spec.is_none() {
            let error = file.error(constraints, "constraints narrow input.spec, and this problem has none");
            return Err(
                error.help("describe the input in input.spec, or have the validator read `--group NAME`")
            );
        }
        let place = file.place(constraints);
        problem
            .constraints
            .insert(text::composed(table.name()), Constraints { text: constraints.get_ref().clone(), place });
    }
    problem.scoring = Some(scoring);
    Ok(())
}

/// Puts the tests in the order of their groups, after those that have none.
fn scoring(tables: &[GroupTable], tests: &mut [Test], file: &TomlFile) -> Result<Scoring> {
    let group_of = |test: &Test| {
        tables.iter().position(|table| Test::is_in_group(&test.name, &text::composed(table.name())))
    };
    tests.sort_by_cached_key(group_of);
    let members = |group| {
        tests.iter().filter(move |test| group_of(test) == group).map(|test| Member::Test(test.name.clone()))
    };
    let mut groups = vec![Group {
        members: members(None).collect(),
        always_accept: true,
        capped: true,
        ..Group::default()
    }];
    for (index, table) in tables.iter().enumerate() {
        let (name, points) = (table.name.get_ref(), *table.points.get_ref());
        let members: Vec<Member> = members(Some(index)).collect();
        if name.is_empty() || name.ends_with('/') || inner_path(name).is_none() {
            return Err(file.error(&table.name, "a group needs a plain name, like `large`"));
        }
        if let Some(other) = tables[..index].iter().find(|other| Path::new(name).starts_with(other.name())) {
            let message = format!(
                "the group `{name}` can have no tests of its own, because `{}` takes them",
                other.name()
            );
            return Err(file.error(&table.name, message).help("give each group a folder of its own"));
        }
        if !(0.0..=1e9).contains(&points) {
            return Err(file.error(&table.points, "points are a number from 0 to 1e9"));
        }
        let earlier = || tables[..index].iter().map(|table| table.name.get_ref().as_str());
        let requires = table.requires.iter().map(|wanted| {
            earlier().position(|name| name == wanted.get_ref()).map(|position| position + 1).ok_or_else(
                || {
                    file.error(wanted, format!("no group above this one is named `{}`", wanted.get_ref()))
                        .suggest(wanted.get_ref(), earlier())
                },
            )
        });
        let (aggregation, test_points) = match table.scoring {
            // Every test of an empty group passes, which must earn nothing.
            _ if members.is_empty() => (Aggregation::Sum, 0.0),
            GroupScoring::AllOrNothing => (Aggregation::AllOrNothing, points),
            GroupScoring::Min => (Aggregation::Min, points),
            GroupScoring::Sum => (Aggregation::Sum, points / members.len() as f64),
        };
        let requires = requires.collect::<Result<_>>()?;
        groups[0].members.push(Member::Group(index + 1));
        groups.push(Group {
            name: name.clone(),
            members,
            aggregation,
            test_points,
            requires,
            always_accept: true,
            capped: true,
            ..Group::default()
        });
    }
    let folders = tables.iter().map(|table| text::composed(table.name.get_ref())).collect();
    Ok(Scoring {
        groups,
        folders,
        tells_validators: false,
        max_score: Some(tables.iter().map(|table| table.points.get_ref()).sum()),
    })
}
