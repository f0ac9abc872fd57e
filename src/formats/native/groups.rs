//! The `[[groups]]` of `problem.toml`.

use serde::Deserialize;
use toml::Spanned;

use crate::config::TomlFile;
use crate::diagnostic::Result;
use crate::model::{Aggregation, Group, Member, Scoring, Test, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    name: Spanned<String>,
    points: Spanned<f64>,
    #[serde(default)]
    scoring: GroupScoring,
    #[serde(default)]
    requires: Vec<Spanned<String>>,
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

/// Puts the tests in the order of their groups, after those that have none.
pub fn scoring(tables: &[GroupTable], tests: &mut [Test], file: &TomlFile) -> Result<Scoring> {
    let group_of = |test: &Test| {
        tables.iter().position(|table| {
            let name = text::composed(table.name.get_ref());
            test.name.strip_prefix(&name).is_some_and(|rest| rest.starts_with('/'))
                || (name == "sample" && test.is_sample())
        })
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
        if members.is_empty() {
            return Err(file
                .error(&table.name, format!("the group `{name}` has no tests of its own"))
                .help(format!("put them in tests/{name}/")));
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
