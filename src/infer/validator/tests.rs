use proptest::prelude::*;

use super::from_validator;
use crate::infer::{InputModel, Vouching};
use crate::inputs::{Profile, Spec};
use crate::model::SizeReached;

/// `_` and `$` stand for reading a space and a line break.
fn source(body: &str) -> String {
    let body =
        body.replace(" _ ", " inf.readSpace(); ").replace('$', "inf.readEoln();").replace('@', "inf.read");
    format!(
        "const int LIMIT = 200'000;\nconst long long BIG = 1e9;\nint main(int argc, char* argv[]) {{ {body} inf.readEof(); }}"
    )
}

/// The validator accepts what `truth` does.
fn derived(body: &str, small: &[&str], truth: &str) -> Result<String, String> {
    let (small, truth): (Vec<Vec<u8>>, _) =
        (small.iter().map(|input| input.as_bytes().into()).collect(), Spec::parse(truth, ""));
    let mut accepts = |input: &[u8]| truth.as_ref().map_or(true, |truth| truth.validate(input).is_ok());
    from_validator(&source(body), &small, None, &mut accepts).map(|derived| derived.text)
}

/// A validator's body, its small inputs, and its spec.
const VALIDATORS: &[(&str, &[&str], &str)] = &[
    (
        r#"int n = @Int(1, LIMIT, "N"); _ @Int(1, n, "K"); $ @Longs(2 * n, -BIG, BIG, "A_i"); $"#,
        &[],
        "N in 1..2e5, K in 1..N\nA_i[2*N] in -1e9..1e9\n",
    ),
    (
        r#"int t = @Int(1, 1000); $ long long sum = 0;
        while (t--) { int n = @Int(2, LIMIT); $ sum += n;
          for (int i = 2; i <= n; ++i) { int p = @Int(1, i - 1); if (i < n) _ else $ } }
        ensuref(sum <= (1 << 18), "too long");"#,
        &[],
        "t in 1..1000\nrepeat t as cases:\n  n in 2..2e5 total 262144\n  p[n-1] in 1..index\n",
    ),
    (
        r#"string s = @Token("[a-z]+", "S"); $ ensure((int)s.size() <= 5000); int q = @Int(1, 99); $
        auto end = [&](const char* name) { return @Int(1, s.length(), name); };
        for (int i = 0; i < q; i++) { int l = end("l"); _ int r = end("r"); $ if (l >= r) quitf(_fail, "empty"); }"#,
        &[],
        "S[1..5000] of \"a-z\"\nq in 1..99\nrepeat q:\n  l in 1..len(S)-1, r in l+1..len(S)\n",
    ),
    (
        r#"int n = @Int(2, 50); $ for (int i = 0; i < n; i++) { string op = @Token();
          if (op == "link") { _ int u = @Int(1, n); _ int v = @Int(1, n); ensure(u != v); }
          else ensure(op == "undo"); $ }"#,
        &[],
        "n in 2..50\nrepeat n:\n  | \"link\", u in 1..n, v in 1..n, require u != v\n  | \"undo\"\n",
    ),
    (
        r#"for (int count = 0;;) { int h = @Int(0, 9); _ int w = @Int(0, 9); $ if (h == 0 && w == 0) break;
          ensure(h >= 1 && w >= 1 && ++count <= 30);
          for (int i = 0; i < h; i++) @Line(format("[.#]{%d}", w), "row"); }"#,
        &["1 2\n.#\n0 0\n"],
        "repeat 1..30 until \"0 0\" as cases:\n  h in 1..9, w in 1..9\n  require h != 0 or w != 0\n  repeat h:\n    row[w] of \"#.\"\n",
    ),
    (
        r#"int n = @Int(2, 500); $ for (int i = 1; i < n; i++) { int u = @Int(1, n); _ int v = @Int(1, n); $ ensure(sets.join(u, v)); }
        vector<int> p = @Ints(n, 1, n); $ ensure(set<int>(p.begin(), p.end()).size() == n);"#,
        &["4\n1 2\n3 2\n2 4\n2 4 1 3\n"],
        "n in 2..500\nrepeat n-1 as tree(u, v):\n  u in 1..n, v in 1..n\np[n] in 1..n distinct\n",
    ),
    (
        r#"int n = @Int(2, 40); $ for (int i = 0; i < n; i++) { grid[i] = @Token("[.SE]{" + to_string(n) + "}"); $ } check(grid);"#,
        &["2\nS.\n.E\n", "3\n...\nE.S\n...\n"],
        "n in 2..40\nrepeat n:\n  grid[n] of \"ES.\" once \"E\" once \"S\"\n",
    ),
    (
        r#"int n = @Int(2, 40); $ for (int i = 0; i < n; i++) { @Ints(n, 0, 99, "d"); $ } check();"#,
        &["3\n0 4 7\n4 0 7\n7 7 0\n"],
        "n in 2..40\nrepeat n:\n  d[n] in 0..99 diagonal 0 symmetric\n",
    ),
    (
        r#"int n = @Int(1, 900); $ for (int i = 0; i < n; i++) { int x = @Int(1, 30); _ int y = @Int(1, 30); $ ensure(seen.insert({x, y}).second); }"#,
        &["3\n2 1\n1 2\n1 1\n"],
        "n in 1..900\nrepeat n as distinct(x, y):\n  x in 1..30, y in 1..30\n",
    ),
    (
        r#"int lines = 0; while (true) { int x = @Int(0, 9); $ ensure(++lines <= 50); if (x == 0) break; }"#,
        &[],
        "repeat 1..49 until \"0\" as cases:\n  x in 1..9\n",
    ),
    (
        r#"int n = @Int(1, 99); $ for (int i = 0; i < n; i++) { @Token("[a-z]{1,9}", "word"); if (i + 1 < n) _ else $ }"#,
        &[],
        "n in 1..99\nrepeat n:\n  word[1..9] of \"a-z\" \\\n\"\"\n",
    ),
    (
        r#"int k = @Int(0, 9); for (int i = 0; i < k; i++) { _ @Int(1, 5, "u"); _ @Int(-7, 70, "w"); } $"#,
        &[],
        "k in 0..9 \\\nrepeat k:\n  u in 1..5, w in -7..70 \\\n\"\"\n",
    ),
    (
        r#"int count = 0; while (true) { int x = @Int(0, 9); if (x == 0) break; ensure(++count <= 50); _ } $ @Int(1, 2, "last"); $"#,
        &[],
        "repeat 1..50 until \"0\":\n  x in 1..9 \\\nlast in 1..2\n",
    ),
    (
        r#"int count = 0; while (!inf.seekEof()) { ensure(++count <= 50); @Int(1, 9, "x"); }"#,
        &[],
        "repeat 1..50 until end:\n  x in 1..9\n",
    ),
    (r#"int p = @Int(24, 60); $ ensure(is_prime(p));"#, &["31\n"], "p in {29, 31, 37, 41, 43, 47, 53, 59}\n"),
    (r#"@Line("[A-Z][a-z]{1,19}", "name");"#, &[], "name_1 of \"A-Z\" ~ name[1..19] of \"a-z\"\n"),
];

#[test]
fn a_validator_becomes_its_spec() {
    for (body, small, spec) in VALIDATORS {
        assert_eq!(derived(body, small, spec).as_deref(), Ok(*spec));
    }
}

#[test]
fn a_rule_that_the_small_inputs_keep_by_chance_is_dropped() {
    let spec = "n in 1..99\na[n] in 1..9\n";
    assert_eq!(
        derived(r#"int n = @Int(1, 99); $ auto a = @Ints(n, 1, 9); $"#, &["3\n1 2 5\n"], spec).as_deref(),
        Ok(spec)
    );
}

#[test]
fn a_string_that_is_only_listed_is_measured_against_its_bound() {
    let body = r#"@Token("[0-9+]{1,99}", "sum"); $ check();"#;
    let truth = Spec::parse("sum in {\"1+2\", \"3+1+2\"}", "").unwrap();
    let small = ["1+2\n", "3+1+2\n"].map(Vec::from);
    let derived =
        from_validator(&source(body), &small, None, &mut |input| truth.validate(input).is_ok()).unwrap();
    assert!(derived.loose_text.as_ref().unwrap().contains("sum[1..99]"));
    let model = InputModel::derived(derived, Vouching::Library).unwrap();
    assert_eq!(model.listed_lengths(&small[0]), [SizeReached::new("|sum|", 3, 99)]);
}

#[test]
fn a_count_is_never_cut_down_to_its_values_in_the_small_inputs() {
    let body = r#"for (int i = 0; i < 2; i++) { int k = @Int(1, 999); $ @Ints(k, 7, 7, "a"); $ check(); }"#;
    let text = derived(body, &["1\n7\n2\n7 7\n"], "repeat 2:\n  k in 1..2\n  a[k] in 7..7").unwrap();
    assert!(text.contains("k in 1..999"), "{text}");
}

#[test]
fn a_comment_marks_the_bound_that_it_is_on() {
    let made_up = |body: &str| {
        let text = derived(&format!("{body} $ @Int(1, 70, \"m\"); $"), &[], "").unwrap();
        text.lines().filter(|line| line.contains("made up")).map(|line| &line[..1]).collect::<String>()
    };
    assert_eq!(made_up("\n// not specified\nint n = @Int(1, 50);"), "n");
    assert_eq!(made_up("\nint n = @Int(1, 50); // a practical cap\n"), "n");
    assert_eq!(
        made_up("\n/* unspecified */\nint most = 50;\n@Int(1, 9, \"k\"); $ int n = @Int(1, most);"),
        "n"
    );
    assert_eq!(made_up("\n// Loops are not stated to be absent.\n\nint n = @Int(1, 50);"), "");
}

#[test]
fn what_cannot_be_said_gets_a_reason() {
    let reason = derived("while (@Int(0, 9) + depth() > 3) { _ @Int(1, 2); } $", &[], "").unwrap_err();
    assert_eq!(reason, "has a loop whose count a spec cannot say");
}

#[test]
fn hostile_sources_end_quickly_with_an_error() {
    let doubling = format!("int n = @Int(1, 9); {} @Ints(n, 1, 2);", "n = n + n * n;".repeat(200));
    let endless = "auto f = [&]() { f(); f(); @Int(1, 2); }; f();".to_owned();
    for body in [
        "{".repeat(50_000),
        "(".repeat(50_000),
        "if (a) ".repeat(20_000),
        "1+".repeat(20_000),
        doubling,
        endless,
    ] {
        assert!(derived(&body, &[], "").is_err());
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(150))]

    #[test]
    fn a_mangled_validator_gives_a_reason_or_a_spec_that_agrees_with_itself(
        (body, small, _) in proptest::sample::select(VALIDATORS),
        place: proptest::sample::Index,
        length in 0..5_usize,
        piece in r#"(|n|0|-1|i|;|\{|\}|\)|"|\$| _ |break;|<<|%|1e30|가)"#,
    ) {
        let start = place.index(body.len());
        let mangled = format!("{}{piece}{}", &body[..start], &body[body.len().min(start + length)..]);
        if let Ok(text) = derived(&mangled, small, "") {
            let spec = Spec::parse(&text, "").unwrap();
            if let Some(input) = spec.large(Profile::RANDOM, 0, 9) {
                prop_assert!(spec.validate(&input.bytes).is_ok(), "{text}");
            }
        }
    }
}

#[test]
fn a_string_that_must_have_come_before_is_drawn_from_the_earlier_ones() {
    let body = r#"int n = @Int(1, 999); $ for (int i = 0; i < n; i++) { @Token("[a-z]{1,9}", "site"); $ }
        for (int i = 0; i < n; i++) { @Token("[a-z]{1,9}", "query"); $ }"#;
    let truth = "n in 1..999\nrepeat n:\n  site[1..9] of \"a-z\" distinct\nrepeat n:\n  query[1..9] of \"a-z\" among site\n";
    assert_eq!(derived(body, &["2\nab\ncde\ncde\ncde\n"], truth).unwrap(), truth);
}

#[test]
fn names_with_a_capital_are_drawn_and_asked_for() {
    let body = r#"int n = @Int(1, 999); $ for (int i = 0; i < n; i++) { @Token("[A-Za-z]{2,9}", "name"); $ }
        for (int i = 0; i < n; i++) { @Token("[A-Za-z0-9]{1,9}", "query"); $ }"#;
    let truth = "n in 1..999\nrepeat n:\n  name_1 of \"A\" ~ name[1..8] of \"a-z\" distinct\nrepeat n:\n  query_1 of \"A\" ~ query[1..8] of \"a-z\" among name\n";
    assert_eq!(derived(body, &["3\nAbra\nMew\nOniX\nMew\n2\nAbra\n"], truth).unwrap(), truth);
}

#[test]
fn the_pieces_of_a_string_take_no_other_fields_name() {
    let body = r#"@Token("[0-9]{1,2}:[0-9]{2}", "t_1"); _ @Token("[0-9]{1,2}:[0-9]{2}", "t"); $"#;
    assert!(derived(body, &["1:00 12:30\n"], "").unwrap().contains("t2[2] of"));
}

#[test]
fn strings_are_kept_short_so_that_their_count_reaches_its_bound() {
    let spec = Spec::parse("n in 1..30000\nrepeat n: s[1..400] of \"a\"", "").unwrap();
    let sizes = spec.large(Profile::RANDOM, 0, i128::MAX).unwrap().sizes;
    assert_eq!(sizes[0], SizeReached::new("n", 30000, 30000));
}

#[test]
fn a_prime_stays_one_although_the_least_value_of_its_range_is_valid() {
    let body =
        r#"int p = @Int(3, BIG, "p"); _ @Int(1, p - 1, "k"); _ @Int(1, p - 2, "t"); $ ensure(is_prime(p));"#;
    let mut is_prime = |input: &[u8]| {
        let p: u64 = str::from_utf8(input).unwrap().split(' ').next().unwrap().parse().unwrap();
        (2..=p.isqrt()).all(|divisor| !p.is_multiple_of(divisor))
    };
    let small = ["3 1 1\n", "7 5 3\n"].map(Vec::from);
    let text = from_validator(&source(body), &small, None, &mut is_prime).unwrap().text;
    assert!(text.contains("999999937"), "{text}");
}

#[test]
fn words_that_the_validator_lists_have_no_length_to_reach() {
    let body = r#"string kind = @Token("[a-z]{1,20}", "kind"); $ check(kind, "bus", "taxi");"#;
    let truth = Spec::parse("kind in {\"bus\", \"taxi\"}", "").unwrap();
    let small = ["bus\n", "taxi\n"].map(Vec::from);
    let derived =
        from_validator(&source(body), &small, None, &mut |input| truth.validate(input).is_ok()).unwrap();
    assert!(derived.text.contains("taxi"), "{derived:?}");
    assert_eq!(InputModel::derived(derived, Vouching::Library).unwrap().listed_lengths(&small[0]), []);
}

#[test]
fn numbers_that_cannot_all_be_greatest_each_reach_their_bound_in_some_test() {
    for text in [
        "a in 0..1e5, b in 0..1e5\nrequire a + b <= 1e5",
        "n in 2..500, a in 1..n, b in 1..n, c in 1..n-1, d in 1..n-1\nrequire a != b",
    ] {
        let spec = Spec::parse(text, "").unwrap();
        let inputs = Profile::USUAL.into_iter().filter_map(|profile| spec.large(profile, 0, i128::MAX));
        let sizes = SizeReached::greatest(&inputs.flat_map(|input| input.sizes).collect::<Vec<_>>());
        assert!(sizes.len() >= 2 && sizes.iter().all(SizeReached::is_at_bound), "{text}: {sizes:?}");
    }
}
