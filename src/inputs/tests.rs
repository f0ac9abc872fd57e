use proptest::prelude::*;

use super::*;
use crate::model::SizeReached;

const SPECS: &[&str] = &[
    "repeat 4: gear[8] of \"01\"\nk in 1..100\nrepeat k: id in 1..4, dir in {1, -1}",
    "t in 1..100\nrepeat t:\n  n in 1..500 total 500, k in 1..n\n  p[n] in 1..n distinct\n  a[n] in -1e9..1e9\n  s[n] of \"a-z\"",
    "n in 1..300, q in 1..300\na[n] in 0..1e9\nrepeat n-1 as tree(u, v): u in 0..n-1, v in 0..n-1\nrepeat q:\n  | \"0\", p in 0..n-1, x in 0..1e9\n  | \"1\", u in 0..n-1, v in 0..n-1",
    "n in 2..100, m in n-1..min(300, n*(n-1)/2)\nrepeat m as graph(u, v, simple, connected): u in 1..n, v in 1..n, w in 1..1e9",
    "repeat 1..20 until \"0 0\":\n  h in 1..9, w in 1..9\n  repeat h: row[w] of \".#\"",
    "repeat 0..50 until \"0\": x in 0..3",
    "repeat 1..9 until end: x in -5..5 decimals 2 above, kind in {\"up\", down}, name[0..5] of \"가-힣\"",
    "n in 2..40, m in 0..60\nrepeat m as graph(u, v, dag): u in 1..n, v in 1..n",
    "n in 1..40\nrepeat n-1 as tree(u, v): u in 1..n-1, v in u+1..n",
    "n in 2..40, m in 1..40\nrepeat m as graph(u, v):\n  u in 1..n, v in 1..n\n  require u > v",
    "n in 1..99\nrepeat n: x in 1..200 increasing, y in -9..9 sorted, w[1..4] of \"a-z\" distinct sorted",
    "n in 1..50\np[n-1] in 1..index\nrepeat n: k in 0..3, a[k] in 1..3*index distinct, z in index..1000 distinct",
    "n in 1..1000, m in 1..1000\nrequire n * m <= 2000 and n % 2 == 0\nrepeat 9:\n  l in 1..n, r in 1..n\n  require 1 <= l < r",
    "t in 1..1000\nrepeat t: s[2..90] of \"ab \" total 100\nc[5] in {0, 2, 7} total 9",
    "n in 1..300\nrepeat n: s[1..20] of \"a-z\" distinct total 3000",
    "t in 1..20\nrepeat t:\n  n in 1..200 total 200, m in n-1..min(200, n*(n-1)/2) total 200\n  repeat m as graph(u, v, simple, connected): u in 1..n, v in 1..n",
    "n in 1..99, m in 1..99\nrepeat n: site[1..9] of \"a-z\" distinct\nrepeat m: q[1..9] of \"a-z\" among site\nrepeat n: p[1..9] of \"a-z\" distinct among site",
    "repeat 1..9 until end:\n  | \"add\", s[1..3] of \"ab\"\n  | \"ask\", t[1..3] of \"ab\" among s",
    "k in 0..5\na[2^k] in 0..1e30 sorted\n\"\"\n\"end\", c of \"xy\"",
    "h in 1..9, w in 1..9, n in 1..h*w\nrepeat n as distinct(x, y): x in 1..h, y in 1..w",
    "n in 2..9\nrepeat n: row[n] of \".#SE\" once \"S\" once \"E\"\nrepeat n: d[n] in 0..9 symmetric diagonal 0",
    "t in 1..9\nrepeat t as cases: first of \"A-Z\" ~ rest[0..5] of \"a-z\"",
    "n in 2..30\na[n] in 1..9\nb[n] in a[index]..9\nrequire sum(b) % 2 == 1 and a[1] != 5\nrepeat 3: i in 1..n, x in 1..a[i]",
    "t in 1..4\nrepeat t:\n  n in 2..9\n  repeat n: row[n] of \".#P\" exactly 2 \"P\"\n  require count(row == \"#\") >= 1",
    "q in 1..9\nrepeat q:\n  | \"1\", x in 1..9\n  | \"2\", y in 1..9, z in 1..9, require gcd(y, z) == 1\nrequire count(y) >= 1",
    "s[2..30] of \"ab\"\nrepeat 5:\n  | \"swap\", i in 1..len(s), j in 1..len(s), require i != j\n  | \"show\"",
    "n in 1..40\nrepeat n: word[1..4] of \"a-z\" distinct \\\n\"\"\nk in 0..9 \\\nrepeat k: u in 1..n, w in -5..5 \\\n\"end\"",
    "n in 1..9\nrepeat n:\n  t in 1..9 \\\n  repeat 0..n until \"-1\": v in 1..n \\\nrepeat 1..9 until \"\":\n  | \"+\", x in 1..9 \\\n  | \"-\" \\",
];

fn parse(source: &str) -> Spec {
    Spec::parse(source, "input.spec").unwrap()
}

struct Predicate<F>(F);

impl<F: FnMut(&str) -> bool> Oracle for Predicate<F> {
    fn fails(&mut self, input: &[u8]) -> bool {
        self.0(str::from_utf8(input).unwrap())
    }

    fn is_spent(&self) -> bool {
        false
    }
}

fn scales() -> impl Strategy<Value = Scale> {
    prop_oneof![3 => (0..60_u64).prop_map(Scale::Size), 1 => proptest::sample::select(&Edge::ALL).prop_map(Scale::Edge)]
}

/// A spec with a few pieces replaced, as a slip of the hand would.
fn mangled_specs() -> impl Strategy<Value = String> {
    let piece = "(|index|n|-|0|1e36|\\.\\.|\\^|/|\\(|,|\n|\n  | distinct| sorted| total 3|\"|\\[n\\]|가|repeat 2: |\\PC)";
    let slips = proptest::collection::vec((any::<proptest::sample::Index>(), 0..4_usize, piece), 1..3);
    (proptest::sample::select(SPECS), slips).prop_map(|(source, slips)| {
        let mut characters: Vec<char> = source.chars().collect();
        for (place, length, piece) in slips {
            let start = place.index(characters.len());
            characters.splice(start..characters.len().min(start + length), piece.chars());
        }
        characters.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(crate::seeded_cases(600))]

    #[test]
    fn whatever_is_generated_validates(source in proptest::sample::select(SPECS), seed: u64, scale in scales()) {
        let spec = parse(source);
        let input = spec.generate(&mut Random::new(seed, 0), scale).map_err(|error| TestCaseError::fail(error.to_string()))?;
        prop_assert_eq!(spec.validate(&input).err().map(|error| error.to_string()), None);
    }

    #[test]
    fn every_large_input_validates(
        source in proptest::sample::select(SPECS),
        profile in proptest::sample::select(Vec::from_iter(Profile::all().filter(|profile| !Profile::LAST_RESORTS.contains(profile)))),
        cap in 8..60_i128,
    ) {
        let spec = parse(source);
        let input = spec.large(profile, 0, cap).ok_or_else(|| TestCaseError::fail("none was drawn"))?;
        prop_assert_eq!(spec.validate(&input.bytes).err().map(|error| error.to_string()), None);
    }

    #[test]
    fn whatever_is_grown_validates(
        source in proptest::sample::select(SPECS),
        name in "(many-)?grown",
        seed: u64,
        which: proptest::sample::Index,
    ) {
        let (spec, profile) = (parse(source), profile(&name));
        let small = spec.generate(&mut Random::new(seed, 0), Scale::Size(3)).unwrap();
        if let Some(input) = spec.large_from(Some(which.get(&spec.templates(profile, &[small]))), profile, 0, 30) {
            prop_assert_eq!(spec.validate(&input.bytes).err().map(|error| error.to_string()), None);
        }
    }

    #[test]
    fn small_numbers_still_make_a_valid_input(source in proptest::sample::select(SPECS), seed: u64, size in 0..20_u64) {
        let spec = parse(source).within(Some(60)).unwrap();
        let input = spec.generate(&mut Random::new(seed, 0), Scale::Size(size)).map_err(|error| TestCaseError::fail(error.to_string()))?;
        prop_assert!(spec.validate(&input).is_ok());
        prop_assert!(String::from_utf8_lossy(&input).split_whitespace().all(|word| word.len() == 8 || word.parse().map_or(true, |number: i128| number.abs() < 1000)));
    }

    #[test]
    fn a_mangled_spec_is_refused_with_a_place_or_still_agrees_with_itself(source in mangled_specs(), seed: u64) {
        match Spec::parse(&source, "input.spec") {
            Err(error) => prop_assert!(error.to_string().starts_with("input.spec:")),
            Ok(spec) => if let Ok(input) = spec.generate(&mut Random::new(seed, 0), Scale::Size(4)) {
                prop_assert_eq!(spec.validate(&input).err().map(|error| error.to_string()), None);
            },
        }
    }

    #[test]
    fn a_shrunk_input_is_valid_still_fails_and_is_no_larger(source in proptest::sample::select(SPECS), seed: u64, digit in "[1-9]") {
        let spec = parse(source);
        let input = String::from_utf8(spec.generate(&mut Random::new(seed, 0), Scale::Size(3)).unwrap()).unwrap();
        let wanted = input.matches(&digit).count().min(2);
        let fails = |text: &str| text.matches(&digit).count() >= wanted;
        let shrunk = String::from_utf8(spec.shrink(input.as_bytes(), &mut Predicate(fails))).unwrap();
        prop_assert!(spec.validate(shrunk.as_bytes()).is_ok() && fails(&shrunk));
        // A string that may hold spaces can turn into more words, but never into more characters.
        prop_assert!(shrunk.split_whitespace().count() <= input.split_whitespace().count() || shrunk.len() <= input.len());
    }
}

#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let input = parse("n in 1..9\na[n] in 1..1e9\ns[n] of \"a-z\"")
        .generate(&mut Random::new(7, 0), Scale::Size(5))
        .unwrap();
    assert_eq!(String::from_utf8(input).unwrap(), "4\n949049235 595475833 279002737 41396426\nszam\n");
}

#[test]
fn the_edge_cases_reach_the_bounds() {
    let spec = parse("t in 1..3\nrepeat t:\n  n in 1..4 total 5\n  a[n] in -2..2");
    let edge =
        |edge| String::from_utf8(spec.generate(&mut Random::new(1, 0), Scale::Edge(edge)).unwrap()).unwrap();
    assert_eq!(edge(Edge::Min), "1\n1\n-2\n");
    assert_eq!(edge(Edge::Max), "3\n3\n2 2 2\n1\n2\n1\n2\n");
    assert!(edge(Edge::OneHuge).starts_with("1\n4\n"));
    assert!(edge(Edge::ManyTiny).starts_with("3\n"));
}

#[test]
fn an_edge_case_stays_near_its_bound_under_constraints() {
    let generated = |source: &str, scale| {
        String::from_utf8(parse(source).generate(&mut Random::new(1, 0), scale).unwrap()).unwrap()
    };
    let queries = "n in 1..1e5, q in 1..1e5\nrepeat q:\n  u in 1..n, v in 1..n\n  require u != v";
    assert!(generated(queries, Scale::Edge(Edge::Min)).starts_with("2 "));
    assert!(generated(queries, Scale::Edge(Edge::OneHuge)).starts_with("100000 100000\n"));
    assert!(generated(queries, Scale::Size(5)).split_whitespace().all(|word| word.len() == 1));
    assert!(
        generated("n in 1..1e4\na in 1..n, b in 1..n\nrequire a != b", Scale::Edge(Edge::Min))
            .starts_with("2\n")
    );
    let two_totals = "t in 1..100\nrepeat t:\n  n in 1..2000 total 2000, m in n-1..2000 total 2000\n  a[n] in 1..9\n  b[m] in 1..9";
    assert!(generated(two_totals, Scale::Edge(Edge::Max)).starts_with("100\n1901 2000\n"));
}

#[test]
fn a_bound_on_a_product_is_reached() {
    let spec = parse("n in 1..1e5, m in 1..1e5\nrequire n * m <= 1e5\nrepeat n: s[m] of \"01\"");
    let input = |scale| spec.generate(&mut Random::new(1, 0), scale).unwrap();
    assert!(input(Scale::Edge(Edge::Max)).starts_with(b"100000 1\n"));
    assert!(input(Scale::Edge(Edge::OneHuge)).len() > 50_000);
    assert!(input(Scale::Size(90_000)).len() > 10_000);
}

fn profile(name: &str) -> Profile {
    Profile::all().find(|profile| profile.name == name).unwrap()
}

fn large(source: &str, name: &str) -> (String, String) {
    let input = parse(source).large(profile(name), 0, i128::MAX).unwrap();
    (String::from_utf8(input.bytes).unwrap().replace('\n', "/"), input.description)
}

#[test]
fn each_profile_has_its_shape_and_says_so() {
    let window = "n in 1..4, k in 1..n\na[n] in 1..8";
    let tree = "n in 1..4\nrepeat n-1 as tree(u, v): u in 1..n, v in 1..n\nrepeat 1: a in 1..n, b in 1..n";
    let unions = "n in 1..9\nrepeat 4: op in 0..1, a in 1..n, b in 1..n";
    let search = "t[1..6] of \"a-z\"\np[1..6] of \"a-z\"";
    for (source, name, input, description) in [
        (window, "max", "4 4/8 8 8 8/", "n = 4, k = 4, all equal and greatest"),
        (window, "ascending", "4 2/1 3 5 7/", "n = 4, k = 2, ascending"),
        (window, "descending", "4 2/8 6 4 2/", "n = 4, k = 2, descending"),
        (tree, "ascending", "4/1 2/2 3/3 4/1 4/", "n = 4, a path"),
        (tree, "max", "4/1 2/1 3/1 4/1 4/", "n = 4, a star"),
        (
            unions,
            "descending",
            "9/0 8 9/0 7 8/1 1 9/1 1 9/",
            "n = 9, a path from its far end, the first kind of line first",
        ),
        ("n in 1..9\nrepeat 2: l in 1..n, r in l..n", "max", "9/1 9/1 9/", "n = 9, the widest ranges"),
        (search, "min", "aaaaaa/aaa/", "|t| = 6, |p| = 3, one character throughout"),
        (
            "t in 1..3\nrepeat t:\n  n in 1..3 total 3\n  a[n] in 7..7",
            "max",
            "1/3/7 7 7/",
            "t = 1, n = 3, all equal and greatest",
        ),
        (
            "t in 1..3\nrepeat t:\n  n in 1..3 total 3\n  a[n] in 7..7",
            "many",
            "3/1/7/1/7/1/7/",
            "t = 3, many small cases",
        ),
    ] {
        assert_eq!(large(source, name), (input.into(), description.into()));
    }
}

#[test]
fn large_sizes_share_a_product_and_stop_where_rows_run_out() {
    let grid = "n in 1..99, m in 1..99\nrequire n * m <= 100\nrepeat n: s[m] of \"0\"";
    let heads =
        ["random", "max", "descending"].map(|name| large(grid, name).0.split('/').next().unwrap().to_owned());
    assert_eq!(heads, ["10 10", "99 1", "1 99"]);
    assert!(
        large("n in 1..9, m in 0..999\nrepeat m as graph(u, v, simple): u in 1..n, v in 1..n", "min")
            .0
            .starts_with("9 36/")
    );
    assert!(
        large("n in 1..9999\nrepeat n as distinct(x, y): x in 1..40, y in 1..40", "max")
            .0
            .starts_with("1600/")
    );
}

#[test]
fn a_size_in_one_of_many_cases_is_measured_against_what_a_single_case_may_have() {
    let spec = parse("t in 1..10\nrepeat t:\n  n in 2..50 total 40\n  a[n] in 7..7");
    for (name, size) in [("many", 4), ("many-tiny", 2)] {
        let sizes = spec.large(profile(name), 0, i128::MAX).unwrap().sizes;
        assert_eq!(sizes, [SizeReached::new("t", 10, 10), SizeReached::new("n", size, 40)]);
    }
}

#[test]
fn rows_that_refer_to_one_another_are_not_taken_for_cases() {
    assert!(large("n in 1..50\nrepeat n: k in 0..n-1, next[k] in 1..n", "random").0.starts_with("50/49 "));
}

#[test]
fn a_small_input_grows_to_the_bounds_by_repeating_its_parts() {
    let cases = "t in 1..3\nrepeat t:\n  n in 1..4\n  a[n] in 1..9 sorted";
    for (source, name, small, wanted) in [
        ("n in 1..4\ncard[n] in {O, X}", "grown", "2/X O/", "4/X O X O/"),
        ("n in 1..4\nrepeat n: row[n] of \"#.\"", "grown", "3/###/#.#/###/", "4/####/#.##/####/####/"),
        ("sum[1..10] of \"0-9+()\"", "grown", "(1+2)/", "(1+1+1+2)/"),
        (
            "n in 1..3\nrepeat n:\n  | \"push\", x in 1..9\n  | \"pop\"",
            "grown",
            "2/push 4/pop/",
            "3/push 4/pop/push 4/",
        ),
        (cases, "grown", "2/2/3 8/1/5/", "1/4/3 3 8 8/"),
        (cases, "many-grown", "2/2/3 8/1/5/", "3/2/3 8/1/5/2/3 8/"),
    ] {
        let (spec, profile) = (parse(source), profile(name));
        let templates = spec.templates(profile, &[small.replace('/', "\n").into()]);
        let mut grown =
            templates.iter().filter_map(|template| spec.large_from(Some(template), profile, 0, i128::MAX));
        assert!(grown.any(|input| input.bytes == wanted.replace('/', "\n").as_bytes()), "{wanted}");
    }
}

#[test]
fn an_invalid_input_gets_its_place_and_reason() {
    for (source, input, message) in [
        ("n in 1..9", "10\n", "line 1, column 1: `n` is 10, outside 1..9"),
        ("n in 1..9", "01\n", "line 1, column 1: expected `n`, a plain whole number, found `01`"),
        ("n in 1..9", "1 \n", "line 1, column 2: expected the end of the line, found a space"),
        ("n in 1..9", "1", "line 1, column 2: expected a final line break"),
        ("n in 1..9", "1\n2\n", "line 2, column 1: expected the end of the input"),
        ("a[3] in 1..9", "1 2\n", "line 1, column 4: expected value 3 of `a`, found the end of the line"),
        ("a[3] in 1..9 distinct", "1 2 1\n", "line 1, column 5: `a` repeats"),
        ("repeat 2: x in 1..9 increasing", "4\n4\n", "line 2, column 1: `x` equals"),
        ("repeat 2: x in 1..9 total 9", "4\n6\n", "line 2, column 1: the total of `x`"),
        ("s[2] of \"가나\"", "가x\n", "line 1, column 2: `s` may not hold the character `x`"),
        (
            "x in 0..1 decimals 1",
            "0.25\n",
            "line 1, column 1: expected `x`, a number with at most 1 decimals",
        ),
        ("x in 0..1 decimals 1 below", "1.0\n", "line 1, column 1: `x` is 1.0, outside 0..<1"),
        ("a in 1..9, b in 1..9\nrequire a < b", "3 2\n", "line 1, column 1: these values break"),
        ("| \"+\"\n| \"-\"", "*\n", "line 1, column 1: expected one of `+`, `-`"),
        (
            "repeat 2 as tree(u, v): u in 1..3, v in 1..3",
            "1 2\n2 1\n",
            "line 2, column 1: this edge closes a cycle",
        ),
        (
            "repeat 2 as graph(u, v, simple): u in 1..3, v in 1..3",
            "1 2\n2 1\n",
            "line 2, column 1: this edge repeats",
        ),
        (
            "repeat 1 as graph(u, v, connected): u in 1..3, v in 1..3",
            "1 2\n",
            "line 1, column 1: these edges do not connect",
        ),
        (
            "repeat 2 as graph(u, v, dag): u in 1..3, v in 1..3",
            "1 2\n2 1\n",
            "line 1, column 1: these edges have a cycle",
        ),
        (
            "repeat 2 as distinct(x, y): x in 1..2, y in 1..2",
            "1 2\n1 2\n",
            "line 2, column 1: this row repeats",
        ),
        (
            "repeat 2: s[2] of \".S\" once \"S\"",
            "S.\n.S\n",
            "line 1, column 1: `s` does not have a value as often",
        ),
        ("repeat 1: s[1] of \"ab\"\nt[1] of \"ab\" among s", "a\nb\n", "line 2, column 1: `t` is none of"),
        ("repeat 2: a[2] in 0..1 symmetric", "0 1\n0 0\n", "line 1, column 1: `a` must be symmetric"),
        ("repeat 2: a[2] in 0..1 diagonal 0", "0 1\n0 1\n", "line 1, column 1: `a` has another value"),
        ("a of \"AB\" ~ b[2] of \"ab\"", "A ab\n", "line 1, column 2: expected `b`"),
        ("s[1..5] of \"a\"\ni in 1..len(s)", "aa\n3\n", "line 2, column 1: `i` is 3, outside 1..2"),
        (
            "a[3] in 1..9\nrequire count(a[index] == a[index+1]) == 0",
            "1 2 2\n",
            "line 1, column 1: these values break",
        ),
        (
            "repeat 2:\n  a[2] in 1..9\n  require sum(a) == 3",
            "1 2\n1 1\n",
            "line 2, column 1: these values break",
        ),
        (
            "a[2] in 1..9\nb[2] in a[index]..9",
            "1 5\n2 4\n",
            "line 2, column 3: value 2 of `b` is 4, outside 5..9",
        ),
        ("| \"x\", a in 1..2, require a != 1", "x 1\n", "line 1, column 1: these values break"),
        ("repeat 2: x in 1..2 \\\n\"\"", "1\n2\n", "line 1, column 2: expected `x`"),
        ("repeat 0..9 until \"0\": x in 1..2 \\", "1 2\n0\n", "line 1, column 4: expected `x`"),
        ("n in 0..1e18\na[n] in 1..9", "999999999999999\n1\n", "line 2, column 2: expected value 2 of `a`"),
    ] {
        let error = parse(source).validate(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{source}: {error}");
    }
}

#[test]
fn a_faulty_spec_gets_its_place_and_reason() {
    let (deep, nested) = (format!("n in 1..{}1", "(".repeat(500)), "repeat 1: ".repeat(99) + "x in 1..2");
    for (source, message) in [
        ("n in 1..m", "1:9: unknown name `m`"),
        ("n, m in 1..9", "1:2: each name needs a range"),
        ("a[2][2] in 0..1", "1:5: a grid is a repeat"),
        ("n in 1..100,000", "1:13: expected a field; write numbers with no commas"),
        ("repeat until \"0\": x in 1..2", "1:8: say how many rows"),
        ("repeat 4: repeat 1..9 until end: x in 1..2", "1:11: `until end` takes the rest"),
        ("repeat 1..9 until end: x in 1..2\ny in 1..2", "1:1: `until end` takes the rest"),
        ("n in 9..1", "1:6: the range 9..1 is empty"),
        ("n in 1..1/0", "1:9: this divides by zero"),
        ("n in 1..10^99", "1:9: this divides by zero, or goes past 1e36"),
        ("n in 1..2\n  m in 1..2", "2:3: this line is indented"),
        ("repeat 2: x in 1..2\ny in 1..x", "2:9: unknown name `x`"),
        ("s[0..3] of \"a\", n in 1..2", "1:1: a string of varying length"),
        ("a[1..3] in 1..2", "1:1: only a string may have a range"),
        ("repeat 1e9: repeat 9: x in 1..2", "1:1: this makes the input larger than the limit"),
        ("n in 1..9\nrequire n[1] == 1", "2:9: `n` is a single number"),
        ("a[3] in 1..9\nrepeat a[1]: x in 1..9", "2:8: a size cannot come from a list"),
        ("a[3] in 1..9\nrepeat 2: x in 1..sum(a)", "2:23: `a` is read outside this repeat"),
        ("a[3] in 1..9\nrequire sum(sum(a)) > 1", "2:13: `sum` and `count` cannot be"),
        ("a[3] in 1..9\nrequire count(1 < 2) > 1", "2:15: expected a list"),
        (
            "repeat 2:\n  a[3] in 1..9\n  require a[1] > 1\nrequire sum(a) > 9",
            "4:13: `a` is used as a list both",
        ),
        ("x in 1..2 once 1", "1:1: `once`, `exactly`, `symmetric` and `diagonal` need an array"),
        ("s[2] of \"ab\" once \"c\"", "1:19: expected one of the field's own values"),
        ("x in 1..2 ~ y in 1..2", "1:13: `~` joins strings"),
        ("n in 1..2, x in 1..len(n)", "1:24: `n` is not a string"),
        ("repeat 2 as distinct(x, z): x in 1..2", "1:25: this repeat needs a field like `z"),
        ("repeat 2: x in 1..2 \\", "1:11: nothing ends the line"),
        ("repeat 1..2 until end: x in 1..2 \\", "1:1: rows within a line end with it"),
        ("| \"a\" \\\n| \"b\"", "1:1: either all forms"),
        ("s[0..3] of \"a\" \\\n\"\"", "1:1: a string of varying length"),
        (&deep, "1:42: expressions may be nested at most 32 deep"),
        (&nested, "1:161: repeats may be nested at most 16 deep"),
    ] {
        let error = Spec::parse(source, "input.spec").unwrap_err().to_string();
        assert!(error.starts_with(&format!("input.spec:{message}")), "{error}");
    }
}

#[test]
fn nothing_distinct_is_drawn_from_an_empty_range() {
    let spec =
        Spec::parse("s[2] of \".SE\" once \"S\" once \"E\"\nn in 0..1\np[n] in 1..n distinct", "").unwrap();
    for seed in 0..20 {
        let input = spec.generate(&mut Random::new(seed, 0), Scale::Size(1)).unwrap();
        assert!(spec.validate(&input).is_ok());
    }
}
