//! A validator for a spec that needs only Python: `standalone.py`, followed by the parsed spec as data.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::MAX_VALUES;
use super::expr::Expr;
use super::syntax::{Bounds, Domain, Field, Item, Repeat, Spec, Statement, Until};

/// By the name that `--group` gives. The spec of the empty name is for all other inputs.
pub fn python_validator(specs: &BTreeMap<String, &Spec>) -> String {
    let mut script = include_str!("standalone.py").replace("\r\n", "\n") + "\n\nSPECS = {}\n";
    for (group, spec) in specs {
        script += "\n";
        script.extend(spec.source.lines().map(|line| format!("#   {}\n", crate::model::text::visible(line))));
        let data = json!({
            "body": block(spec, &spec.body),
            "fields": Vec::from_iter(spec.fields.iter().map(field)),
            "max_values": 2 * MAX_VALUES,
        });
        // A string in JSON is one in Python too.
        script += &format!("SPECS[{}] = {}\n", json!(group), json!(data.to_string()));
    }
    script + "\nmain(SPECS)\n"
}

/// Numbers are texts, since they may pass 64 bits.
fn expression(expr: &Expr) -> Value {
    match expr {
        Expr::Number(number) => json!(["Number", number.to_string()]),
        Expr::Name(field) => json!(["Name", field]),
        Expr::Index => json!(["Index"]),
        Expr::At(list, position) => json!(["At", list, expression(position)]),
        Expr::Sum(each) => json!(["Sum", each.lists(), expression(each)]),
        Expr::Binary(operator, sides) => {
            json!([format!("{operator:?}"), expression(&sides[0]), expression(&sides[1])])
        }
    }
}

fn bounds(Bounds { low, high }: &Bounds) -> Value {
    json!([expression(low), expression(high)])
}

fn block(spec: &Spec, statements: &[Statement]) -> Value {
    let item = |item: &Item| match item {
        Item::Literal(text) => json!(["literal", text]),
        Item::Field(id) => json!(["field", id]),
        Item::Require(condition) => json!(["require", expression(condition)]),
        Item::Continuation => json!(["continuation", null]),
    };
    let statement = |statement: &Statement| match statement {
        Statement::Line(forms, at) => {
            json!([
                "line",
                spec.rule(*at).1,
                Vec::from_iter(forms.iter().map(|form| Value::from_iter(form.iter().map(item))))
            ])
        }
        Statement::Repeat(rows) => json!(["repeat", spec.rule(rows.at).1, repeat(spec, rows)]),
        Statement::Require { condition, at } => json!(["require", spec.rule(*at).1, expression(condition)]),
    };
    statements.iter().map(statement).collect()
}

// These patterns name every part, so that a new rule of the language cannot be forgotten here.

fn repeat(spec: &Spec, repeat: &Repeat) -> Value {
    let Repeat { count, until, shape, keys, body, fields, lists, id: _, at: _, is_cases: _ } = repeat;
    json!({
        "count": bounds(count),
        "until_end": matches!(until, Some(Until::End)),
        "until": if let Some(Until::Line(line)) = until { Some(line) } else { None },
        "shape": shape.map(|super::syntax::Shape { ends, is_tree, is_simple, is_connected, is_acyclic }| {
            json!({ "ends": ends, "tree": is_tree, "simple": is_simple, "connected": is_connected, "acyclic": is_acyclic })
        }),
        "keys": keys,
        "lists": lists,
        "body": block(spec, body),
        "fields": [fields.start, fields.end],
    })
}

fn field(field: &Field) -> Value {
    #[rustfmt::skip]
    let Field {
        name, length, domain, order, is_column, total, grid, among, is_recalled, is_listed, joins_previous, joins_next,
        at: _, is_steady: _, is_key: _, is_size: _, counts_cases: _, cap: _, conditions: _,
    } = field;
    let texts = |numbers: &[i128]| Vec::from_iter(numbers.iter().map(i128::to_string));
    let mut value = match domain {
        Domain::Numbers { bounds: range, decimals, is_open } => {
            json!({ "bounds": bounds(range), "decimals": decimals, "is_open": is_open })
        }
        Domain::Words { words, numbers, .. } => {
            json!({ "words": words, "numbers": numbers.as_deref().map(texts) })
        }
        Domain::Characters { characters, .. } => json!({ "characters": String::from_iter(characters) }),
    };
    let rules = [
        ("name", json!(name)),
        ("length", json!(length.as_ref().map(bounds))),
        ("distinct", json!(order.is_distinct)),
        ("sorted", json!(order.is_sorted)),
        ("column", json!(is_column)),
        ("total", json!(total.as_ref().map(expression))),
        ("once", json!(texts(&grid.once))),
        ("symmetric", json!(grid.is_symmetric)),
        ("diagonal", json!(grid.diagonal.map(|code| code.to_string()))),
        ("per_row", json!(grid.is_per_row)),
        ("among", json!(among)),
        ("recalled", json!(is_recalled)),
        ("listed", json!(is_listed)),
        ("joins_previous", json!(joins_previous)),
        ("joins_next", json!(joins_next)),
    ];
    for (rule, setting) in rules {
        if !matches!(setting, Value::Null | Value::Bool(false)) && setting != json!([]) {
            value[rule] = setting;
        }
    }
    value
}
