//! Runs the `console` blocks of the docs, each page in a workspace of its own.
//!
//! A line that starts with `$ ` is a command, and the lines below it are its output. Times and memory
//! may differ, and a line `...` stands for any lines.

use crate::workspace::*;

/// Without figures that vary, and without the padding that they shift.
fn steady(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_figure =
        |index: usize| words[index..].iter().take(2).any(|word| ["ms", "s", "MiB", "KiB"].contains(word));
    (0..words.len())
        .filter(|index| !is_figure(*index))
        .map(|index| words[index])
        .collect::<Vec<_>>()
        .join(" ")
}

fn matches(expected: &[String], actual: &[String]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((first, rest)) if first == "..." => {
            (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..]))
        }
        Some((first, rest)) => actual.first() == Some(first) && matches(rest, &actual[1..]),
    }
}

/// Gives the number of commands that were run.
fn run_page(page: &str, workspace: &Workspace) -> usize {
    let text = std::fs::read_to_string(format!("{REPOSITORY}/{page}")).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for step in &steps {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let printed = workspace.shell(&format!("exec 2>&1; {command}")).stdout;
        let lines = |text: &str| {
            text.lines()
                .filter(|line| !line.contains("has no sandbox"))
                .map(steady)
                .filter(|line| !line.is_empty())
                .collect::<Vec<_>>()
        };
        assert!(matches(&lines(expected), &lines(&printed)), "{page}: `{command}` printed:\n{printed}");
    }
    steps.len()
}

#[test]
fn the_commands_in_the_docs_print_what_the_docs_show() {
    let mut pages = vec!["README.md".to_owned(), "README.ko.md".to_owned()];
    pages.extend(
        std::fs::read_dir(format!("{REPOSITORY}/docs"))
            .unwrap()
            .map(|entry| format!("docs/{}", entry.unwrap().file_name().display())),
    );
    let needs_python = |page: &str| ["docs/problems.md", "docs/adding-tests.md"].contains(&page);
    pages.retain(|page| !needs_python(page) || !is_missing("python3"));
    let workspace = || {
        ["judge.toml", "problems", "solutions", "examples"]
            .iter()
            .fold(Workspace::bare(), |workspace, path| workspace.with_copy(path, path))
    };
    assert!(pages.iter().map(|page| run_page(page, &workspace())).sum::<usize>() >= 15);
}

#[test]
fn links_between_the_docs_lead_somewhere() {
    let docs = std::fs::read_dir(format!("{REPOSITORY}/docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in
        docs.chain(["README.md", "README.ko.md"].map(|name| std::path::Path::new(REPOSITORY).join(name)))
    {
        let text = std::fs::read_to_string(&page).unwrap();
        for target in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.starts_with("http"))
        {
            assert!(
                target.is_empty() || page.with_file_name(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}
