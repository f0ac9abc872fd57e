//! What the first release stored must open whole in every later one. That release wrote the tests, runs and
//! generated inputs in `fixtures/release-1`, which is never edited.

use serde_json::Value;

use crate::workspace::*;

fn release() -> Workspace {
    Workspace::bare()
        .with_copy("tests/fixtures/release-1/workspace", ".")
        .with_copy("tests/fixtures/release-1", "../stored")
}

/// Every field of `old` is in `new` with the same value, but for what a run measures.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            for (name, field) in fields {
                if ["cpu_ms", "wall_ms", "memory_kib"].contains(&name.as_str()) {
                    assert!(new[name].is_number(), "{place}.{name}");
                } else {
                    assert_kept(field, &new[name], &format!("{place}.{name}"));
                }
            }
        }
        Value::Array(items) => {
            assert_eq!(Some(items.len()), new.as_array().map(Vec::len), "{place}: {new}");
            for (index, item) in items.iter().enumerate() {
                assert_kept(item, &new[index], &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

fn stored_run(workspace: &Workspace) -> Value {
    serde_json::from_str(&workspace.read("../stored/run.json")).unwrap()
}

#[test]
fn a_stored_workspace_gives_the_run_that_it_gave() {
    let workspace = release();
    assert_kept(&stored_run(&workspace), &workspace.judge("run --json -").exits(1).json(), "run");
}

#[test]
fn saved_runs_and_shards_open_whole() {
    let workspace = release();
    for files in ["../stored/run.json", "../stored/shard-2.json ../stored/shard-1.json"] {
        let merged = workspace.judge(&format!("report {files} --json -")).exits(1).json();
        assert_kept(&stored_run(&workspace), &merged, files);
    }
}

#[test]
fn a_seed_gives_the_bytes_that_it_gave() {
    let workspace = release();
    for spec in ["cases", "graph", "grids", "tree"] {
        let dir = format!("../stored/seeds/{spec}");
        let generated = [
            "--seed 1 --count 4",
            "--seed 99 --size 3",
            "--edge min --edge max --edge one-huge --edge many-tiny",
        ]
        .map(|flags| workspace.judge(&format!("gen {dir} {flags}")).exits(0).stdout);
        assert_eq!(generated.concat(), workspace.read(&format!("{dir}/generated.txt")), "{spec}");
    }
    workspace.judge("gen sum --seed 7 --save").exits(0).says("duplicate of the test random-7");
}
