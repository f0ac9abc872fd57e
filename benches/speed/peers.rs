//! The other judges, each given the same package in its own way.

use std::process::Stdio;

use crate::bench::{Bench, Work};

/// A command of one of them. They look for updates, so they run with no network.
pub fn command<'a>(bench: &'a Bench, line: &str) -> Option<impl Fn() + use<'a>> {
    let line = format!("unshare --map-root-user --net {}/{line}", std::env::var("JUDGE_BENCH_PEERS").ok()?);
    Some(move || {
        let output = bench.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).output().unwrap();
        let printed = [output.stdout, output.stderr].concat();
        assert!(output.status.success(), "{line} failed:\n{}", String::from_utf8_lossy(&printed));
    })
}

/// Each judges `source` on the tests in `problems/p/tests`. `edit` comes before each run; `compile` makes
/// `./plain`, for the one that does not compile.
pub fn all<'a>(
    bench: &'a Bench,
    source: &'a str,
    edit: &'a dyn Fn(),
    compile: &'a dyn Fn(),
) -> Vec<(&'static str, Work<'a>)> {
    let submission = format!("submissions/accepted/{source}");
    for (package, version) in
        [("current", "problem_format_version: 2025-09\nlimits:\n  time_limit: 9\n"), ("legacy", "limits:\n")]
    {
        let yaml = format!("name: P\nuuid: 00000000-0000-4000-8000-000000000000\n{version}  output: 99\n");
        bench.write(&format!("{package}/problem.yaml"), yaml);
        bench.write(&format!("{package}/input_validators/any.py"), "#!/usr/bin/python3\nexit(42)\n");
        let folder = if package == "legacy" { "problem_statement" } else { "statement" };
        bench.write(&format!("{package}/{folder}/problem.en.tex"), "\\problemname{P}\n");
        bench.run(&format!("mkdir -p {package}/data {package}/submissions/accepted"));
        bench.run(&format!("cp -r problems/p/tests {package}/data/secret"));
    }
    bench.run("cp -r problems/p/tests test");
    bench.run(r#"sh -c 'for file in test/*.ans; do mv "$file" "${file%ans}out"; done'"#);
    let oj = command(bench, "oj test -c ./plain -j 2").map(|oj| {
        Box::new(move || {
            edit();
            compile();
            oj();
        }) as Work<'a>
    });
    let with_package = |package: &'static str, line: String| {
        let (run, submission) = (command(bench, &line)?, submission.clone());
        Some(Box::new(move || {
            edit();
            bench.write(&format!("{package}/{submission}"), std::fs::read(bench.dir.join(source)).unwrap());
            run();
        }) as Work<'a>)
    };
    let bapctools = with_package(
        "current",
        "bt run --problem current --no-generate --no-bar --no-test-case-sanity-checks -j 2".into(),
    );
    let problemtools = with_package("legacy", "verifyproblem legacy -p submissions -t 9 -j 2".into());
    let named = [("online-judge-tools", oj), ("BAPCtools", bapctools), ("problemtools", problemtools)];
    named.into_iter().filter_map(|(name, work)| Some((name, work?))).collect()
}
