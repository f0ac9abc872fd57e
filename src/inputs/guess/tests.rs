use proptest::prelude::*;

use super::*;
use crate::inputs::Edge;

const LARGE: DraftBounds = DraftBounds { max_size: Some(200_000), max_value: Some(1_000_000_000) };

/// Without its comments.
fn drafted(samples: &[&str], bounds: DraftBounds) -> String {
    let text = draft(samples, bounds).unwrap();
    let lines = text.lines().skip(1).map(|line| line.split("  # ").next().unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn drafts_see_the_usual_layouts() {
    let cases = [
        ("5 \r\n30 10 40 10 50 \r\n\r\n", "n in 1..10\na[n] in 1..50"),
        ("2\n3\n15 8 15\n1\n70\n", "t in 1..10\nrepeat t:\n  n in 1..10\n  a[n] in 1..100"),
        ("2 3\n.#.\n##.\n", "n in 1..10, m in 1..10\nrepeat n: s[m] of \"#.\""),
        ("4\n1 2\n3 1\n3 4\n", "n in 2..10\nrepeat n-1 as tree(u, v): u in 1..n, v in 1..n"),
        ("5\n3 1 5 2 4\n", "n in 1..10\np[n] in 1..n distinct"),
        (
            "5 3\n1 2 70\n3 2 9\n4 5 70\n",
            "n in 2..10, m in 1..min(10, n*(n-1)/2)\nrepeat m as graph(u, v, simple): u in 1..n, v in 1..n, w in 1..100",
        ),
        (
            "4 2\n9 70 8 9\n1 3\n2 2\n",
            "n in 1..10, m in 1..10\na[n] in 1..100\nrepeat m: l in 1..n, r in l..n",
        ),
        ("3\npush 15\npop\npush 7\n", "q in 1..10\nrepeat q:\n  | \"pop\"\n  | \"push\", x in 1..20"),
        ("12 7\n3 40\n0 0\n", "repeat 1..10 until \"0 0\": x in 1..20, y in 1..50"),
    ];
    for (sample, spec) in cases {
        assert_eq!(drafted(&[sample], DraftBounds::default()), spec);
    }
}

#[test]
fn a_second_sample_settles_what_one_leaves_open() {
    let spec = drafted(&["2 2\n50 60\n", "1 3\n7 80 9\n"], DraftBounds::default());
    assert!(spec.ends_with("[n] in 1..100") && spec.starts_with("a in 1..9, n in"), "{spec}");
}

#[test]
fn guesses_are_marked() {
    assert!(
        draft(&["2\n5 70\n"], DraftBounds::default())
            .unwrap()
            .contains("1..100  # guessed: the bounds of a\n")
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
        let text = draft(&samples, if is_large { LARGE } else { DraftBounds::default() }).unwrap();
        let spec = Spec::parse(&text, "").unwrap();
        prop_assert!(samples.iter().all(|sample| spec.validate(&files::tidy(sample.as_bytes(), None)).is_ok()));
        prop_assert!(spec.validate(&spec.generate(&mut Random::new(1, 0), Scale::Size(4)).unwrap()).is_ok());
    }
}
