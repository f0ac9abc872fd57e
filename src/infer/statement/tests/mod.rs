mod doubts;
mod layouts;
mod rules;

use super::from_statement;
use crate::infer::{DraftBounds, Inferred};
use crate::statement::Statement;

fn pasted(text: &str, sample: &str) -> Inferred {
    let statement = Statement::parse(text.as_bytes(), "txt", None).unwrap().unwrap();
    from_statement(&statement, &[sample], DraftBounds::default()).unwrap_or_else(|| panic!("{text}"))
}

/// The spec, without the comments that only say where a line is from.
fn spec(input: &str, constraints: &str, sample: &str) -> String {
    let constraints =
        if constraints.is_empty() { String::new() } else { format!("Constraints\n{constraints}\n") };
    let text = format!("{constraints}Input\n{input}\nOutput\nPrint it.\n");
    let read = pasted(&text, sample);
    read.text.replace("  # from the statement", "").lines().skip(1).collect::<Vec<_>>().join("; ")
}
