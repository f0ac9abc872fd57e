//! The groups of a scoring problem: the legacy default grader, and the 2025-09 rules.

use super::Package;
use super::data::{Folder, Item};
use super::yaml::Yaml;
use crate::diagnostic::Result;
use crate::model::{Aggregation, Group, Member, OnReject, Scoring};

const LEGACY_KEYS: [&str; 5] = ["on_reject", "grader_flags", "accept_score", "reject_score", "range"];

pub fn read(package: &Package<'_>, data: &Folder) -> Result<Scoring> {
    let (mut groups, mut folders) = (Vec::new(), Vec::new());
    // Some packages in the draft version still use the legacy keys.
    let max_score = if package.is_legacy || uses_legacy_keys(data) {
        legacy(data, &mut groups)?;
        data.settings
            .words("range")?
            .get(1)
            .and_then(|top| top.parse().ok())
            .filter(|top: &f64| top.is_finite())
    } else {
        groups.push(Group { always_accept: true, ..Group::default() });
        let mut max_score = None;
        for folder in subfolders(data) {
            let index = groups.len();
            groups[0].members.push(Member::Group(index));
            max_score = current(folder, &mut groups)?;
        }
        folders
            .extend(groups.iter().map(|group| group.name.clone()).filter(|name| name.starts_with("secret/")));
        max_score
    };
    Ok(Scoring { groups, max_score, folders, tells_validators: false })
}

fn subfolders(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder.items.iter().filter_map(|item| match item {
        Item::Folder(folder) => Some(&**folder),
        Item::Test(_) => None,
    })
}

fn uses_legacy_keys(folder: &Folder) -> bool {
    LEGACY_KEYS.iter().any(|key| folder.own.get(key).is_some()) || subfolders(folder).any(uses_legacy_keys)
}

fn legacy(folder: &Folder, groups: &mut Vec<Group>) -> Result<usize> {
    let settings = &folder.settings;
    let mut group = Group {
        name: folder.name.clone(),
        test_points: settings.number("accept_score", Some)?.unwrap_or(1.0),
        reject_points: settings.number("reject_score", Some)?.unwrap_or(0.0),
        on_reject: if settings.text("on_reject").as_deref() == Some("continue") {
            OnReject::Continue
        } else {
            OnReject::Break
        },
        ..Group::default()
    };
    let flags = settings.words("grader_flags")?;
    for flag in &flags {
        match flag.as_str() {
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Average,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "worst_error" | "first_error" | "always_accept" => group.always_accept = flag == "always_accept",
            "accept_if_any_accepted" => group.accept_if_any = true,
            "ignore_sample" => {}
            _ => {
                return Err(
                    settings.error("grader_flags", format!("the default grader has no flag `{flag}`"))
                );
            }
        }
    }
    let index = groups.len();
    groups.push(group);
    for item in &folder.items {
        let member = match item {
            Item::Test(test) => Member::Test(test.name.clone()),
            Item::Folder(inner) => {
                let inner_index = legacy(inner, groups)?;
                groups[inner_index].ignored =
                    inner.name == "sample" && flags.iter().any(|flag| flag == "ignore_sample");
                Member::Group(inner_index)
            }
        };
        groups[index].members.push(member);
    }
    Ok(index)
}

/// Adds `sample`, `secret` or a group in `secret`, and gives its best score.
fn current(folder: &Folder, groups: &mut Vec<Group>) -> Result<Option<f64>> {
    // The draft version keeps these under `scoring`, with shorter names.
    let draft = folder.own.section("scoring")?;
    let lookup = |key: &'static str, draft_key: &'static str| -> (&Yaml, &'static str) {
        if draft.get(draft_key).is_some() { (&draft, draft_key) } else { (&folder.own, key) }
    };
    let is_secret = folder.name == "secret";
    let (yaml, key) = lookup("max_score", "score");
    let max_score = match yaml.text(key).as_deref() {
        _ if folder.name == "sample" => Some(0.0),
        Some("unbounded") => None,
        _ => yaml.number(key, |score| (score >= 0.0).then_some(score))?.or(is_secret.then_some(100.0)),
    };
    let (yaml, key) = lookup("score_aggregation", "aggregation");
    let aggregation = match yaml.text(key).as_deref() {
        Some("sum") => Aggregation::Sum,
        Some("min") => Aggregation::Min,
        None if is_secret || folder.name == "sample" => Aggregation::Sum,
        Some("pass-fail") | None => Aggregation::AllOrNothing,
        Some(other) => {
            return Err(yaml
                .error(key, format!("unknown aggregation `{other}`"))
                .suggest(other, ["pass-fail", "sum", "min"]));
        }
    };
    if max_score.is_none() && aggregation == Aggregation::AllOrNothing {
        return Err(folder.own.error("max_score", "a pass-fail group needs a `max_score`"));
    }
    let (yaml, key) = lookup("require_pass", "require_pass");
    let requires = yaml.words(key)?.into_iter().map(|name| {
        let earlier = groups.iter().position(|group| {
            name != "secret" && (group.name == name || group.name == format!("secret/{name}"))
        });
        earlier.ok_or_else(|| yaml.error(key, format!("`{name}` is not an earlier group")))
    });
    let requires = requires.collect::<Result<_>>()?;
    let index = groups.len();
    groups.push(Group {
        name: folder.name.clone(),
        aggregation,
        requires,
        always_accept: true,
        ..Group::default()
    });
    let mut members = Vec::new();
    for item in &folder.items {
        match item {
            Item::Folder(inner) if is_secret && inner.own.path.exists() => {
                members.push(Member::Group(groups.len()));
                current(inner, groups)?;
            }
            _ => add_tests(item, &mut members),
        }
    }
    let share = if aggregation == Aggregation::Sum { members.len().max(1) as f64 } else { 1.0 };
    let group = &mut groups[index];
    // The format forbids tests beside groups. They would push the score past its maximum.
    let has_groups = members.iter().any(|member| matches!(member, Member::Group(_)));
    group.test_points = if has_groups && aggregation != Aggregation::AllOrNothing {
        0.0
    } else {
        max_score.unwrap_or(0.0) / share
    };
    group.ignored = folder.name == "sample";
    (group.members, group.unbounded, group.capped) =
        (members, max_score.is_none(), max_score.is_some() && !group.ignored);
    Ok(max_score)
}

fn add_tests(item: &Item, members: &mut Vec<Member>) {
    match item {
        Item::Test(test) => members.push(Member::Test(test.name.clone())),
        Item::Folder(folder) => folder.items.iter().for_each(|item| add_tests(item, members)),
    }
}
