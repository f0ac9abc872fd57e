//! A problem in testcase.ac's layout, with a reference, a generator and a validator: new, and after an edit.

use std::cell::Cell;
use std::path::PathBuf;

use crate::bench::{Bench, compare, compare_slow};

const RUN: &str = "judge run mine.cpp -p 1000 -j 2 --require-sandbox";
const PROBLEM: &str = "../library/testcase/boj/1000";
const FLAGS: &str = "-O2 -std=gnu++20";

/// For each number, the next one that is greater.
const SOLUTION: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n; cin >> n;
    vector<int> a(n), next(n, -1), open;
    for (int i = 0; i < n; i++) {
        for (cin >> a[i]; !open.empty() && a[open.back()] < a[i]; open.pop_back()) next[open.back()] = a[i];
        open.push_back(i);
    }
    for (int value : next) cout << value << '\n';
}
"#;
const GENERATOR: &str = r#"#include "testlib.h"
#include <vector>
int main(int argc, char* argv[]) {
    registerGen(argc, argv, 1);
    std::vector<int> a(rnd.next(1, 20));
    for (int& value : a) value = rnd.next(1, 30);
    println(a.size());
    println(a);
}
"#;
const VALIDATOR: &str = r#"#include "testlib.h"
int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 200000, "N");
    inf.readEoln();
    inf.readInts(n, 1, 1000000, "A");
    inf.readEoln();
    inf.readEof();
}
"#;
const PROGRAMS: [(&str, &str); 3] =
    [("correct.cpp", SOLUTION), ("generator.cpp", GENERATOR), ("validator.cpp", VALIDATOR)];

/// `false` without testlib.h, which this project does not ship.
fn write_library(bench: &Bench) -> bool {
    let Ok(testlib) = std::env::var("JUDGE_BENCH_TESTLIB") else {
        println!("  left out, because JUDGE_BENCH_TESTLIB does not name testlib.h; benches/run sets it");
        return false;
    };
    bench.write("../library/third_party/testlib/testlib.h", std::fs::read(testlib).unwrap());
    bench.write("judge.toml", "problems = ['../library']");
    bench.write(&format!("{PROBLEM}/metadata.yaml"), "timeLimitMs: 1000\nmemoryLimitMb: 512\n");
    bench.write(&format!("{PROBLEM}/sample_1.in"), "2\n1 2\n");
    bench.write(&format!("{PROBLEM}/sample_1.out"), "2\n-1\n");
    bench.write("mine.cpp", SOLUTION);
    write_programs(bench, 0);
    true
}

/// With another comment, nothing that is cached for them holds.
fn write_programs(bench: &Bench, version: usize) {
    for (file, source) in PROGRAMS {
        bench.write(&format!("{PROBLEM}/{file}"), format!("{source}// version {version}\n"));
    }
}

/// The solution is new too, though the floor leaves it out.
pub fn first(bench: &Bench) {
    if !write_library(bench) {
        return;
    }
    let compile = |(file, _)| {
        bench.run(&format!("g++ {FLAGS} -I ../library/third_party/testlib {PROBLEM}/{file} -o plain"))
    };
    let version = Cell::new(1);
    let judge = || {
        write_programs(bench, version.get());
        bench.write("mine.cpp", format!("{SOLUTION}// mine {}\n", version.replace(version.get() + 1)));
        bench.run(RUN);
    };
    compare_slow(|| PROGRAMS.into_iter().for_each(compile), judge);
}

pub fn again(bench: &Bench) {
    if !write_library(bench) {
        return;
    }
    let inputs = inputs(bench);
    bench.write("header/bits/stdc++.h", "#include_next <bits/stdc++.h>\n");
    bench.write("all.h", "#include <bits/stdc++.h>\n");
    bench.run(&format!("g++ {FLAGS} -x c++-header all.h -o header/bits/stdc++.h.gch"));
    let edits = Cell::new(0);
    let edit = || bench.write("mine.cpp", format!("{SOLUTION}// edit {}\n", edits.replace(edits.get() + 1)));
    let floor = || {
        edit();
        bench.run(&format!("g++ {FLAGS} -pipe -static -s -I header mine.cpp -o plain"));
        bench.spawn_loops("plain", &inputs);
    };
    let judge = || {
        edit();
        bench.run(RUN);
    };
    compare(floor, judge, Vec::new());
}

/// Those that the judge runs, or ones like them, with the large ones shared evenly between two halves.
fn inputs(bench: &Bench) -> Vec<PathBuf> {
    let run: serde_json::Value = serde_json::from_str(&bench.output(&format!("{RUN} -q --json -"))).unwrap();
    let tests = run["solutions"][0]["tests"].as_array().unwrap();
    let names: Vec<&str> = tests.iter().map(|test| test["name"].as_str().unwrap()).collect();
    let halves = names.iter().step_by(2).chain(names.iter().skip(1).step_by(2));
    let write = |name: &&str| {
        let input = match name.strip_prefix("large-") {
            Some(profile) => bench.output(&format!("judge gen 1000 --large {profile}")),
            None => "10\n3 1 4 1 5 9 2 6 5 3\n".into(),
        };
        bench.write(&format!("inputs/{name}"), input);
        bench.dir.join("inputs").join(name)
    };
    halves.map(write).collect()
}
