use proptest::prelude::*;

use super::*;
use crate::inputs::Edge;

const LARGE: DraftBounds = DraftBounds { max_size: Some(200_000), max_value: Some(1_000_000_000) };

/// Without its comments.
fn drafted(samples: &[&str], bounds: DraftBounds) -> String {
    let text = draft(samples, bounds).unwrap().text;
    let lines = text.lines().skip(1).map(|line| line.split("  # ").next().unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

fn assert_drafts(cases: &[(&str, &str)]) {
    for (sample, spec) in cases {
        assert_eq!(drafted(&[sample], DraftBounds::default()), *spec, "from {sample:?}");
    }
}

fn assert_drafts_have(cases: &[(&str, &str)]) {
    for (sample, part) in cases {
        let spec = drafted(&[sample], DraftBounds::default());
        assert!(spec.contains(part), "no {part:?} from {sample:?} in\n{spec}");
    }
}

#[test]
fn drafts_see_the_usual_layouts() {
    assert_drafts(&[
        ("5 \r\n30 10 40 10 50 \r\n\r\n", "n in 1..8\na[n] in 1..50"),
        ("2\n3\n15 8 15\n1\n70\n", "t in 1..3\nrepeat t:\n  n in 1..8\n  a[n] in 1..70"),
        ("2 3\n.#.\n##.\n", "n in 2..8, m in 2..8\nrepeat n: s[m] of \"#.\""),
        ("4\n1 2\n3 1\n3 4\n", "n in 2..8\nrepeat n-1 as tree(u, v): u in 1..n, v in 1..n"),
        ("5\n3 1 5 2 4\n", "n in 1..8\np[n] in 1..n distinct"),
        (
            "5 3\n1 2 70\n3 2 9\n4 5 70\n",
            "n in 2..8, m in 1..min(8, n*(n-1)/2)\nrepeat m as graph(u, v, simple): u in 1..n, v in 1..n, w in 1..70",
        ),
        (
            "4 3\n9 70 8 9\n1 3\n2 2\n1 3\n",
            "n in 2..8, m in 1..8\na[n] in 1..70\nrepeat m: l in 1..n, r in l..n",
        ),
        ("3\npush 15\npop\npush 7\n", "q in 1..8\nrepeat q:\n  | \"pop\"\n  | \"push\", x in 1..15"),
        ("12 7\n3 40\n0 0\n", "repeat 1..5 until \"0 0\": x in 1..12, y in 1..40"),
    ]);
}

#[test]
fn a_layout_that_fits_by_chance_gives_way() {
    assert_drafts_have(&[
        // Three rows of three are not a square, and a first line of 1 counts cases.
        ("3\n12 5 40\n7 30 2\n9 9 11\n", "x in 1..12, y in 1..30, z in 1..40"),
        ("1\n4\n9\n", "repeat t:\n  n in"),
        // The n-1 rows that form a tree come first, though n rows would fit too.
        ("4\n1 2\n1 3\n3 4\n20 20\n5 30\n7 8\n9 9\n", "repeat n-1 as tree(u, v)"),
        // The first 5 is the string's length, so the second counts the rows.
        ("5\nUURXR\n5\n10 3\n20 4\n30 2\n40 3\n40 50\n", "repeat m"),
        // Lists with their lengths are not tagged queries, and six rows are not a fixed count.
        ("4 3\n3 1 2 3\n1 4\n1 2\n3 2 3 4\n", "k2 in 1..n, a[k2] in"),
        ("4 4\n7 8 9 9\n6 6 5 9\n0 1 1 0\n1 0 1 2\n2 1 1 1\n0 0 2 0\n", "repeat n: row[m] in 0..2"),
    ]);
}

#[test]
fn drafts_keep_the_rules_of_grids_and_rows() {
    assert_drafts_have(&[
        ("3\n0 4 7\n4 0 2\n7 2 0\n", "row[n] in 0..7 symmetric diagonal 0"),
        ("3\n0 4 7\n5 0 2\n7 1 0\n", "row_left[index-1] in 1..7, \"0\","),
        ("3 4\nS..#\n.#..\n#..E\n", "once \"E\" once \"S\""),
        ("4\n0 0\n0 7\n9 0\n9 7\n", "repeat n as distinct(x, y): x in 0..9, y in 0..7"),
        ("4 2\n9 70 8 9\n1 3\n2 2\n", "m in 1..min(8, n*(n+1)/2)"),
        ("3\n1 70\n2 15\n3 70\n", "x in index..index"),
        ("5\n0 1 1 3 2\n", "\"0\", a[n-1] in 1..index"),
        ("4\n1 2\n1 3\n3 4\n", "tree(u, v): u in 1..n-1, v in u+1..n"),
        ("4\n1 2\n3 2\n3 4\n1 4\n", "repeat n as graph(u, v, simple, connected)"),
        ("2\n10 20 30 40\n0 15 12 16\n", "z in x+1..30, w in y+1..40"),
    ]);
}

#[test]
fn drafts_keep_the_rules_of_numbers_and_strings() {
    assert_drafts_have(&[
        ("3 50\n20 45 20\n", "a[n] in 1..min(45, k)"),
        ("9\n1 6 6 3 2 5 4 6 1\n", "a[n] in 1..min(n, 6)"),
        ("4\n1 -1 -1 1\n", "a[n] in {1, -1}"),
        ("10 2\n5 6\n2 7\n1 1\n", "require k != x"),
        ("banana\n4\n", "len(s))"),
        ("3\nbanana\n", "s[n..8]"),
        ("abba\nbaab\n", "word[len(s)]"),
        ("3\nAnn\nBob\nAnna\n", "s_1 of \"AB\" ~ s_2["),
        ("1234567890123456789012345678901234\n", "s_1 of \"1-9\" ~ s_2[0..33] of \"0-9\""),
    ]);
    let sizes = ["4\n70 70 8 9\n", "6\n1 2 9 9 3 30\n", "8\n5 5 5 5 1 1 1 1\n"];
    assert!(drafted(&sizes, DraftBounds::default()).contains("require n % 2 == 0"));
    assert!(!drafted(&sizes[..2], DraftBounds::default()).contains("require"));
    assert!(drafted(&["ESTJ\n", "INFP\n"], DraftBounds::default()).starts_with("s[4] of"));
}

#[test]
fn a_list_with_no_tie_in_its_sample_is_still_drawn_with_ties_and_at_every_size() {
    let spec = Spec::parse(&drafted(&["5\n31 7 90 12 55\n"], DraftBounds::default()), "").unwrap();
    let (mut sizes, mut ties) = (BTreeSet::new(), 0);
    for case in 0..100 {
        let input = spec.generate(&mut Random::new(1, case), Scale::Size(1 + case / 8)).unwrap();
        let values: Vec<&str> = str::from_utf8(&input).unwrap().split_whitespace().skip(1).collect();
        sizes.insert(values.len());
        ties += usize::from(values.iter().collect::<BTreeSet<_>>().len() < values.len());
    }
    assert!(sizes.into_iter().eq(1..=8) && (20..90).contains(&ties), "{ties}");
}

#[test]
fn given_bounds_outweigh_the_limits_that_samples_suggest() {
    assert!(drafted(&["3 50\n20 45 20\n"], LARGE).ends_with("a[n] in 1..1e9"));
    let points = ["4\n0 0\n0 7\n9 0\n9 7\n"];
    assert!(drafted(&points, LARGE).contains("distinct(x, y)"));
    assert!(!drafted(&points, DraftBounds { max_value: Some(9), ..LARGE }).contains("distinct"));
}

#[test]
fn a_second_sample_settles_what_one_leaves_open() {
    let spec = drafted(&["2 2\n50 60\n", "1 3\n7 80 9\n"], DraftBounds::default());
    assert!(spec.ends_with("[n] in 1..80") && spec.starts_with("a in 1..3, n in"), "{spec}");
}

#[test]
fn guesses_are_marked() {
    assert!(
        draft(&["2\n5 70\n"], DraftBounds::default())
            .unwrap()
            .text
            .contains("1..70  # guessed: the bounds of a\n")
    );
}

#[test]
fn given_bounds_go_to_sizes_and_values_and_keep_the_input_within_the_limit() {
    assert_eq!(drafted(&["3\n1 3 2\n"], LARGE), "n in 1..2e5\na[n] in 1..1e9");
    assert!(drafted(&["2\n3\n15 8 15\n1\n70\n"], LARGE).contains("n in 1..2e5 total 2e5"));
    assert!(drafted(&["2 3\n.#.\n##.\n"], LARGE).contains("require n * m <= 1e6"));
    let square = Spec::parse(&drafted(&["3\n.#.\n##.\n...\n"], LARGE), "").unwrap();
    assert!(square.generate(&mut Random::new(1, 0), Scale::Edge(Edge::Max)).unwrap().starts_with(b"1000\n"));
}

#[test]
fn no_sample_and_a_binary_one_are_errors() {
    assert!(draft(&[" \n"], LARGE).is_err() && draft(&[b"\xff\x00\x80\xff"], LARGE).is_err());
}

proptest! {
    #![proptest_config(crate::seeded_cases(60))]

    #[test]
    fn a_draft_accepts_its_samples_and_can_be_drawn_from(
        samples in prop::collection::vec("[1-4]( [0-4])?(\n(([0-4]|[0-4]|-1|1\\.5|ab|007|\"|\\\\|é|-) {1,2}){0,3}[0-4]? ?){0,6}", 1..3),
        is_large: bool,
    ) {
        let text = draft(&samples, if is_large { LARGE } else { DraftBounds::default() }).unwrap().text;
        let spec = Spec::parse(&text, "").unwrap();
        prop_assert!(samples.iter().all(|sample| spec.validate(&files::tidy(sample.as_bytes(), None)).is_ok()));
        prop_assert!(spec.validate(&spec.generate(&mut Random::new(1, 0), Scale::Size(4)).unwrap()).is_ok());
    }
}

#[test]
fn drafts_see_rarer_counts_and_values() {
    assert_drafts_have(&[
        ("9\n9 4 4 5 4 4 6\n", "[n-2]"),
        ("4\n5 3 8 8 5 9\n", "[n*(n-1)/2]"),
        ("3 3\n0 1\n0 2\n2 1\n4 2\n0 1\n2 3\n0 0\n", "repeat m as graph"),
        ("5\n13 2 7 3 11\n", "{2, 3, 5, 7, 11, 13, 17,"),
        ("7 3\n", "min(5, a)"),
        ("abcab\nab\n", "word[1..len(s)]"),
    ]);
    assert_drafts(&[("5\n10 20 30 40 50\n", "n in 1..8\na[n] in 1..50")]);
}

#[test]
fn the_wider_draft_keeps_the_layout_and_drops_the_guesses() {
    let Drafted { text, wider } = draft(&["2\n5\n1 4 9 17 40\n3\n2 3 50\n"], DraftBounds::default()).unwrap();
    let accepts = |spec: &str, input: &str| Spec::parse(spec, "").unwrap().validate(input.as_bytes()).is_ok();
    for input in ["1\n1\n7\n", "1\n3\n7 7 2\n"] {
        assert!(!accepts(&text, input) && accepts(wider.as_ref().unwrap(), input), "{input}");
    }
    assert!(!accepts(&wider.unwrap(), "1\n3\n7 7\n"));
}
