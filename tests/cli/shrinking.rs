//! How small the counterexamples of 14 planted bugs get. `--nocapture` prints the sizes.

use crate::workspace::*;

const PROBLEMS: [&str; 7] = ["array", "string", "grid", "tree", "graph", "queries", "cases"];

/// The generator offers only large inputs, so that all of the work is the shrinker's.
fn planted(problem: &str) -> Workspace {
    let workspace = Workspace::new()
        .with_copy("tests/fixtures/planted/problems.inc", "problems.inc")
        .with_copy(&format!("tests/fixtures/planted/{problem}.spec"), "p/input.spec")
        .with("p/problem.toml", "");
    for bug in 0..3 {
        workspace.write(
            &format!("bug{bug}.rs"),
            format!(
                "const PROBLEM: &str = {problem:?};\nconst BUG: usize = {bug};\ninclude!(\"problems.inc\");"
            ),
        );
    }
    let size = if problem == "string" { 200 } else { 40 };
    let inputs = (1..=120)
        .map(|seed| workspace.judge(&format!("gen ./p --size {size} --seed {seed}")).exits(0).stdout);
    let inputs: Vec<String> = inputs.filter(|input| input.len() > 100).collect();
    workspace.with("gen.rs", format!("fn main() {{ let all = {inputs:?}; print!(\"{{}}\", all[std::env::args().nth(1).unwrap().parse::<usize>().unwrap() % all.len()]) }}"))
}

/// The input, after checking that it is valid and still fails.
fn shrunk(workspace: &Workspace, bug: usize, flags: &str) -> String {
    let args = format!(
        "stress bug{bug}.rs --reference bug0.rs --generator gen.rs {flags} --cases 200 --shrink-time 5m --no-explain --json -"
    );
    let input =
        workspace.judge(&args).exits(1).json()["counterexample"]["input"].as_str().unwrap().to_owned();
    workspace.write("p/reference.rs", workspace.read("bug0.rs").replace("problems.inc", "../problems.inc"));
    workspace
        .judge_with_stdin(&format!("run bug{bug}.rs -p ./p --no-explain --input -"), &input)
        .exits(1)
        .says("WA");
    input
}

#[test]
fn counterexamples_are_small_with_a_spec_and_with_a_validator_alone() {
    let mut sizes = [Vec::new(), Vec::new()];
    for problem in PROBLEMS {
        let workspace = planted(problem);
        for bug in 1..=2 {
            let by_validator = shrunk(&workspace, bug, "--validator bug0.rs");
            let by_spec = shrunk(&workspace, bug, "-p ./p");
            for (sizes, input) in sizes.iter_mut().zip([&by_spec, &by_validator]) {
                sizes.push(input.split_whitespace().count());
                assert!((problem, bug) != ("array", 1) || input.starts_with("3\n"), "{input}");
            }
            println!("{problem} {bug}: {by_spec:?} with a spec, {by_validator:?} with a validator");
        }
    }
    println!("tokens: {sizes:?}");
    let [with_spec, with_validator] = sizes.map(|mut sizes| *sizes.select_nth_unstable(PROBLEMS.len()).1);
    assert!(with_spec <= 15 && with_validator <= 25, "medians: {with_spec} and {with_validator}");
}
