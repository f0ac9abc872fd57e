use std::io::Cursor;

use proptest::prelude::*;

use super::*;

fn rules(layout: Layout) -> Comparison {
    Comparison { layout, raw: layout == Layout::Exact, ..Comparison::default() }
}

fn check(answer: &[u8], output: &[u8], rules: &Comparison) -> Option<Mismatch> {
    compare(&mut Cursor::new(answer), &mut Cursor::new(output), rules).unwrap()
}

/// The definition of each mode, written the obvious way.
fn normal_form(text: &str, layout: Layout) -> String {
    let bare = text.strip_prefix('\u{feff}').unwrap_or(text);
    match layout {
        Layout::Exact => text.to_owned(),
        Layout::Tokens => bare.split_whitespace().collect::<Vec<_>>().join(" "),
        Layout::Flowing => normal_form(text, Layout::Lines).replace('\n', " "),
        Layout::Lines => {
            let bare = bare.replace("\r\n", "\n");
            let lines: Vec<_> = bare.split('\n').map(|line| line.trim_end_matches([' ', '\t'])).collect();
            lines.join("\n").trim_end_matches('\n').to_owned()
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(3000))]

    #[test]
    fn every_mode_agrees_with_its_definition(
        start in "\u{feff}?(x{250,258})?[a가 \n]{0,6}",
        ends in ["[a \t\r\n\x0b]{0,5}", "[a \t\r\n\x0b]{0,5}"],
        drop_bom: bool,
    ) {
        let answer = format!("{start}{}", ends[0]);
        let output = format!("{}{}", if drop_bom { start.trim_start_matches('\u{feff}') } else { &start }, ends[1]);
        for layout in [Layout::Lines, Layout::Tokens, Layout::Exact] {
            let mismatch = check(answer.as_bytes(), output.as_bytes(), &rules(layout));
            prop_assert_eq!(mismatch.is_none(), normal_form(&answer, layout) == normal_form(&output, layout), "{:?}", layout);
        }
    }

    #[test]
    fn a_diff_of_any_bytes_is_bounded_and_printable(answer: Vec<u8>, output: Vec<u8>, copies in 1..40_usize) {
        let (answer, output, rules) = (answer.repeat(copies), output.repeat(copies), rules(Layout::Lines));
        if let Some(mismatch) = check(&answer, &output, &rules) {
            let diff = diff(&mut Cursor::new(&answer), &mut Cursor::new(&output), &mismatch, &rules).unwrap();
            prop_assert!(diff.rows.len() <= 24);
            prop_assert!(diff.rows.iter().flat_map(|row| &row.segments).all(|segment| segment.text.len() < 900 && !segment.text.contains(char::is_control)));
        }
    }
}

#[test]
fn in_flowing_text_a_line_break_stands_for_exactly_one_space() {
    for (answer, output) in [("1 2", "1\n2\n"), ("1\n2", "1 2 "), ("*\n *", "*\n*"), ("1 2", "1  2")] {
        let is_same = normal_form(answer, Layout::Flowing) == normal_form(output, Layout::Flowing);
        assert_eq!(
            check(answer.as_bytes(), output.as_bytes(), &rules(Layout::Flowing)).is_none(),
            is_same,
            "{output}"
        );
    }
}

#[test]
fn tokens_longer_than_the_kept_head_are_compared_whole() {
    let long = "a".repeat(3 << 20);
    let differs = |output: String, ignore_case| {
        check(
            format!("{long}b").as_bytes(),
            output.as_bytes(),
            &Comparison { ignore_case, ..rules(Layout::Lines) },
        )
        .is_some()
    };
    assert!(!differs(format!("{long}b \n"), false));
    assert!(differs(format!("{long}c"), false));
    assert!(differs(format!("{long}B"), false));
    assert!(!differs(format!("{long}B"), true));
}

#[test]
fn a_stray_blank_is_shown_on_its_own_line() {
    let (answer, output, rules) = (b"1\n2\n3\n", b"1\n2 \n3\n", rules(Layout::Exact));
    let mismatch = check(answer, output, &rules).unwrap();
    assert!(mismatch.message.starts_with("line 2, column 2:"), "{}", mismatch.message);
    let diff = diff(&mut Cursor::new(answer), &mut Cursor::new(output), &mismatch, &rules).unwrap();
    assert!(diff.rows.iter().any(|row| row.side == crate::model::Side::Actual && row.line == 2));
}

#[test]
fn only_plain_decimals_count_as_numbers() {
    let rules = Comparison {
        absolute_tolerance: Some(1e-6),
        relative_tolerance: Some(1e-6),
        ..Comparison::default()
    };
    for output in ["100", "100.", "+1e2", ".1E+3", "100.00001"] {
        assert_eq!(check(b"100.0", output.as_bytes(), &rules), None, "{output}");
    }
    for output in ["100e", "0x64", "nan", "inf", "1e999", "100\0", "100.1", "1_00", "."] {
        assert!(check(b"100.0", output.as_bytes(), &rules).is_some(), "{output}");
    }
}
