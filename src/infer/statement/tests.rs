use super::from_statement;
use crate::infer::{DraftBounds, Inferred};
use crate::inputs::Spec;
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

#[test]
fn a_format_block_and_its_constraints() {
    let cases = [
        (
            "N K\nA_1 A_2 … A_N",
            "1 ≤ K ≤ N ≤ 2×10^5\n|A_i| ≤ 10^9",
            "3 1\n5 -1 2\n",
            "N in 1..2e5, K in 1..N; A[N] in -1e9..1e9",
        ),
        ("N\nP_2 … P_N", "2 ≤ N ≤ 99\n1 ≤ P_i < i", "3\n1 1\n", "N in 2..99; P[N-1] in 1..index"),
        (
            "N\nA_1 … A_N",
            "1 ≤ N ≤ 9\n1 ≤ A_1 < A_2 < … < A_N ≤ 99",
            "2\n1 4\n",
            "N in 1..9; A[N] in 1..99 sorted distinct",
        ),
        (
            "N\nP_1 … P_N",
            "1 ≤ N ≤ 9\nN is odd.\nP is a permutation of (1, …, N).",
            "3\n2 1 3\n",
            "N in 1..9; require N%2 == 1; P[N] in 1..N distinct",
        ),
        (
            "N\nu_1 v_1\n⋮\nu_{N-1} v_{N-1}",
            "2 ≤ N ≤ 9\n1 ≤ u_i, v_i ≤ N\nThe given graph is a tree.",
            "2\n1 2\n",
            "N in 2..9; repeat N-1 as tree(u, v):;   u in 1..N, v in 1..N",
        ),
        (
            "N\nx_1 y_1\n:\nx_N y_N",
            "1 ≤ N ≤ 9\n0 ≤ x_i, y_i ≤ 9\n(x_i, y_i) ≠ (x_j, y_j) if i ≠ j.",
            "1\n1 2\n",
            "N in 1..9; repeat N as distinct(x, y):;   x in 0..9, y in 0..9",
        ),
        (
            "H W\nC_{1,1}…C_{1,W}\n⋮\nC_{H,1}…C_{H,W}",
            "1 ≤ H, W ≤ 9\nC_{i,j} is `.`, `#`, or `S`.\n`S` appears exactly once in C.",
            "2 3\n.#S\n...\n",
            "H in 1..9, W in 1..9; repeat H:;   C[W] of \"S#.\" once \"S\"",
        ),
        (
            "S",
            "S is a string of length between 1 and 100, inclusive, consisting of lowercase English letters and `?`.",
            "a?\n",
            "S[1..100] of \"a-z?\"",
        ),
        (
            "N\nS",
            "1 ≤ N ≤ 9\nS is a string of length N consisting of `0` and `1`.",
            "2\n10\n",
            "N in 1..9; S[N] of \"01\"",
        ),
        ("X", "1 ≤ X < 10^100", "7\n", "X_1 of \"1-9\" ~ X[0..99] of \"0-9\""),
        (
            "A B C",
            "0 ≤ A, B, C ≤ 9\nA + B + C = 9",
            "2 3 4\n",
            "A in 0..9, B in 0..9, C in max(0, 9-(A+B))..9-(A+B)",
        ),
        (
            "T\ncase_1\n⋮\ncase_T\nEach case is in the following format:\nN\nA_1 … A_N",
            "1 ≤ T ≤ 99\n1 ≤ N ≤ 500\nA_i ∈ {1, -1}\nThe sum of N over all test cases is at most 500.",
            "1\n2\n1 -1\n",
            "T in 1..99; repeat T as cases:;   N in 1..500 total 500;   A[N] in {-1, 1}",
        ),
        (
            "Q\nquery_1\n⋮\nquery_Q\nEach query is in one of the following formats:\n1 x\n2 x y",
            "1 ≤ Q ≤ 9\nFor a query of the first kind, 1 ≤ x ≤ 5.\nFor a query of the second kind, 6 ≤ x < y ≤ 9.",
            "1\n1 2\n",
            "Q in 1..9; repeat Q:;   | \"1\", x in 1..5;   | \"2\", x2 in 6..8, y in x2+1..9",
        ),
    ];
    for (input, constraints, sample, expected) in cases {
        assert_eq!(spec(input, constraints, sample), expected);
    }
}

#[test]
fn prose_in_english_and_korean() {
    let cases = [
        (
            "The first line contains t (1 ≤ t ≤ 100) — the number of test cases.\nThe first line of each test case contains two integers n and m (2 ≤ n ≤ 9, 0 ≤ m ≤ 9).\nEach of the next m lines contains two integers u, v (1 ≤ u, v ≤ n, u ≠ v).",
            "1\n2 2\n1 2\n2 1\n",
            "t in 1..100; repeat t as cases:;   n in 2..9, m in 0..9;   repeat m:;     u in 1..n, v in 1..n;     require u != v",
        ),
        (
            "The first line contains one integer n (1≤n≤2⋅105).\nThe second line contains n integers a1,a2,…,an (−109≤ai≤109).",
            "2\n1 2\n",
            "n in 1..2e5; a[n] in -1e9..1e9",
        ),
        (
            "The first line has two positive integers N ≤ 5 000 and M ≤ 10 000. The following N lines each contain a single positive integer less than or equal to 99.",
            "2 2\n7\n8\n",
            "N in 1..5000, M in 1..1e4; repeat N:;   x in 1..99",
        ),
        (
            "The first line has three integers, L_1 and L_2, denoting the gaps (1 ≤ L_1, L_2 ≤ 9) and N, the count (4 ≤ N ≤ 99).",
            "1 2 7\n",
            "L_1 in 1..9, L_2 in 1..9, N in 4..99",
        ),
        (
            "The only line contains a non-empty string of at most 99 letters, each either X, Y, or Z.",
            "XY\n",
            "x[1..99] of \"XYZ\"",
        ),
        (
            "There are several test cases. The first line of each case contains an integer n (1 ≤ n ≤ 99). The second line contains n integers a_i (1 ≤ a_i ≤ 9).",
            "2\n1 2\n1\n7\n0\n",
            "# Unsure: the layout is guessed from the samples.; repeat 1..3 until \"0\" as cases:  # guessed: the number of rows;   n in 1..99;   a[n] in 1..9 distinct  # guessed: distinct",
        ),
        (
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 9) 2번 쿼리는 하나 이상 주어진다.",
            "2\n",
            "# Unread: (1 ≤ N ≤ 9) 2번 쿼리는 하나 이상 주어진다.; N in 1..9",
        ),
        (
            "첫째 줄에 수의 개수 N이 주어진다. N은 100,000보다 작거나 같은 자연수이다. 둘째 줄에 N개의 수가 주어진다. 수는 절댓값이 10,000을 넘지 않는 정수이다.",
            "3\n1 -2 3\n",
            "N in 1..1e5; x[N] in -1e4..1e4",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 50)이 주어지고, 둘째 줄부터 N개의 줄에 무게 W와 값 V가 주어진다. W와 V는 1 이상 100만 이하이다.",
            "1\n4 5\n",
            "N in 1..50; repeat N:;   W in 1..1e6, V in 1..1e6",
        ),
        (
            "첫째 줄에 다섯 개의 자연수가 주어진다. 수는 1~100 사이의 정수이다.",
            "1 1 2 3 4\n",
            "x[5] in 1..100",
        ),
        ("첫째 줄에 네 자리 자연수 N 이 주어진다.", "1234\n", "N in 1000..9999"),
        (
            r"첫째 줄에 N이 주어진다. ($1 \le N \le 1\,000\,000$) 셋째 줄부터 N+2번째 줄까지 A가 주어진다. ($0 \le A \le 100 \, 000$)",
            "2\n7\n7\n",
            "N in 1..1e6; repeat N:;   A in 0..1e5",
        ),
        // No statement rules out a few cases.
        (
            "첫째 줄에 테스트 케이스의 개수 T가 주어진다. 각 테스트 케이스의 첫째 줄에 N이 주어진다. (1 ≤ N ≤ 9)",
            "2\n7\n7\n",
            "T in 1..3  # guessed: the bounds of T; repeat T as cases:;   N in 1..9",
        ),
    ];
    for (input, sample, expected) in cases {
        assert_eq!(spec(input, "", sample), expected);
    }
}

/// Each rule must refuse its input, which the bounds alone allow.
#[test]
fn rules_on_whole_lists_are_kept() {
    for (rule, breaking) in [
        ("A_1 ≠ 0", "0 2\n3 4"),
        ("A_N = 2", "1 3\n3 4"),
        ("A_i ≠ A_{i+1}", "2 2\n3 4"),
        ("A_i ≤ B_i", "1 5\n3 4"),
        ("The sum of A is odd.", "2 2\n3 4"),
        ("Σ A_i = 3", "1 1\n3 4"),
        ("There is at least one i such that B_i = 4.", "1 2\n3 3"),
        ("There is an i such that B_i ≥ 4.", "1 2\n3 3"),
        ("(A_1,A_2,…,A_N) contains 1,2,…,N exactly once each.", "1 1\n3 4"),
        ("A_i = 1 for exactly one i.", "1 1\n3 4"),
        ("A_i = 1 or A_i ≥ 2", "0 2\n3 4"),
        ("Not all of A_1, A_2, …, A_N are the same.", "2 2\n3 4"),
        ("Not all of B_1, B_2, …, B_N are 0.", "1 2\n0 0"),
    ] {
        let (format, sample) = ("N\nA_1 … A_N\nB_1 … B_N", "2\n1 2\n3 4\n");
        let read = spec(format, &format!("1 ≤ N ≤ 9\n0 ≤ A_i, B_i ≤ 9\n{rule}"), sample);
        assert!(!read.contains("# Un"), "{rule}: {read}");
        let parsed = Spec::parse(&read.replace("; ", "\n"), "").unwrap();
        assert!(parsed.validate(format!("2\n{breaking}\n").as_bytes()).is_err(), "{rule}: {read}");
    }
}

#[test]
fn rules_on_strings_are_kept() {
    for (rule, breaking) in [
        ("The length of T is at most that of S.", "ab\nabc"),
        ("S starts with `a`.", "bab\nab"),
        ("S does not end with `a`.", "aba\nab"),
        ("T contains at least one character other than `a`, `e`.", "abc\nae"),
    ] {
        let strings =
            "S and T are strings of length between 1 and 9 consisting of lowercase English letters.";
        let read = spec("S\nT", &format!("{strings}\n{rule}"), "abc\nab\n");
        assert!(!read.contains("# Un"), "{rule}: {read}");
        let parsed = Spec::parse(&read.replace("; ", "\n"), "").unwrap();
        assert!(parsed.validate(format!("{breaking}\n").as_bytes()).is_err(), "{rule}: {read}");
    }
}

#[test]
fn a_sentence_that_only_explains_a_line_adds_none() {
    let input = "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 다음 N개의 줄에 N+1개의 수 A(0 ≤ A ≤ 9)가 주어진다. 마지막 줄의 값 B는 합을 나타낸다.";
    assert!(spec(input, "", "2\n1 1 1\n2 2 1\n").contains("A[N+1] in 0..9"));
}

#[test]
fn korean_lines_are_told_from_remarks() {
    let head = "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 9) 다음 N개의 줄에";
    for (rest, expected) in [
        ("쿼리 i가 주어진다. (1 ≤ i ≤ N)", "i in 1..N"),
        (
            "x가 주어진다. (1 ≤ x ≤ N) 이는 N행 N열 칸을 뜻한다. i번째 줄의 값은 i번째 칸을 뜻한다.",
            "x in 1..N",
        ),
    ] {
        assert_eq!(
            spec(&format!("{head} {rest}"), "", "2\n1\n2\n"),
            format!("N in 1..9; repeat N:;   {expected}")
        );
    }
    for pair in ["정수가 두개씩 주어진다.", "두 정수가 주어진다."] {
        let read = spec(&format!("{head} {pair} (0 ≤ x, y ≤ 5)"), "", "2\n1 1\n1 1\n");
        assert_eq!(read, "N in 1..9; repeat N:;   x in 0..5, y in 0..5");
    }
}

#[test]
fn the_length_of_a_number_counts_its_digits() {
    for input in [
        "첫째 줄에 양의 정수 N이 주어진다. N의 길이는 3 이상 500 이하이다.",
        "첫째 줄에 N이 주어진다. N은 3자리 이상 500자리 이하이다.",
        "The first line contains an integer N. The length of N is between 3 and 500.",
    ] {
        let read = spec(input, "", "155\n");
        assert!(read.contains("N[3..500] of"), "{read}");
    }
}

#[test]
fn beside_an_unread_sentence_inputs_stay_like_the_samples() {
    let rows = |row: &str, sample| {
        let input = "The first line contains n and m (2 ≤ n, m ≤ 99). Each of the next m lines contains";
        spec(&format!("{input} {row}. It is guaranteed that all is well."), "", sample)
    };
    let edges = rows("two integers u and v (0 ≤ u, v ≤ 1000)", "4 3\n1 2\n3 2\n4 1\n");
    assert!(edges.contains("u in 1..n, v in 1..n") && edges.contains("simple"), "{edges}");
    let commands = rows("a word w", "2 3\npush\npop\npush\n");
    assert!(commands.contains(r#"w in {"pop", "push"}"#), "{commands}");
}

#[test]
fn a_rule_that_is_not_kept_is_named() {
    for rule in [
        "A_i ≠ B_j",
        "The sum of A is a square.",
        "N is a power of two.",
        "N is not a prime.",
        "The answer exists.",
        "Some A_i is odd.",
        "A has a peak.",
        "At most 2 values are distinct.",
        "A_i ≡ B_i (mod 2)",
        "N ≤ X",
        // The sample breaks it, so it was misread.
        "N ≤ 1",
    ] {
        let read =
            spec("N\nA_1 … A_N\nB_1 … B_N", &format!("1 ≤ N ≤ 9\n0 ≤ A_i, B_i ≤ 9\n{rule}"), "2\n1 2\n3 4\n");
        assert!(read.starts_with(&format!("# Unread: {rule}")), "{rule}: {read}");
    }
    let lines =
        "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers a_i (1 ≤ a_i ≤ 9).";
    for rule in [
        "It is guaranteed that a solution exists.",
        "No three values are equal.",
        "The values form a mountain.",
        "답이 항상 존재하는 경우만 주어진다.",
        "모든 자리의 숫자가 다른 정수가 주어진다.",
    ] {
        assert!(spec(&format!("{lines} {rule}"), "", "2\n1 2\n").starts_with("# Unread"), "{rule}");
    }
    let letters = "The first line contains a string s of at most 9 lowercase letters between `a` and `v`.";
    assert_eq!(spec(letters, "", "ab\n"), "s[1..9] of \"a-v\"");
    let even = "The first line contains n (2 ≤ n ≤ 8; n is even), the number of points.";
    assert_eq!(spec(even, "", "2\n"), "n in 2..8; require n%2 == 0");
    for remark in ["Note that values may repeat.", "Here a_i denotes the height of the i-th tower."] {
        assert_eq!(spec(&format!("{lines} {remark}"), "", "2\n1 2\n"), "n in 1..9; a[n] in 1..9");
    }
}

#[test]
fn a_story_that_promises_one_answer_restricts_the_input_unless_that_can_be_proved() {
    let read = |story: &str| spec("N", &format!("1 ≤ N ≤ 9\nProblem Statement\n{story}"), "2\n");
    assert!(read("The answer is uniquely determined.").starts_with("# Unread: The answer is"));
    assert_eq!(read("It can be proved that the answer is unique."), "N in 1..9");
}

/// A list of small numbers, with one more sentence in the story and one in the notes.
fn told(story: &str, notes: &str) -> Inferred {
    let text = format!(
        "{story}\nConstraints\n1 ≤ N ≤ 9\n0 ≤ A_i ≤ 9\nInput\nN\nA_1 … A_N\nOutput\nPrint it.\nNotes\n{notes}\n"
    );
    pasted(&text, "3\n1 3 2\n")
}

#[test]
fn a_fact_in_the_story_or_the_notes_is_a_rule_or_a_doubt() {
    for (story, notes, expected) in [
        ("You are given a permutation A of (1, …, N).", "", "A[N] in 1..N distinct"),
        ("You are given N distinct integers.", "", "A[N] in 0..9 distinct"),
        ("There are N players, where N is odd.", "", "require N%2 == 1"),
        ("N은 홀수이다.", "", "require N%2 == 1"),
        ("A_i is not zero.", "", "A[N] in 1..9"),
        ("You are given an odd number N of integers.", "", "# Unread: You are given an odd"),
        ("No two people have the same score.", "", "# Unread: No two people"),
        ("The maximum is unique.", "", "# Unread: The maximum"),
        ("", "It is guaranteed that a winner exists.", "# Unread: It is guaranteed"),
    ] {
        let read = told(story, notes).text;
        assert!(read.contains(expected), "{story}{notes}: {read}");
    }
}

#[test]
fn what_is_asked_or_explained_is_no_fact() {
    for (story, notes) in [
        ("Find a sequence with the following property. All its elements are distinct.", ""),
        ("X is odd.", ""),
        ("A permutation of length N is an array consisting of N distinct integers in arbitrary order.", ""),
        ("If N is odd, you win.", ""),
        ("", "In the first example, it is guaranteed that Ann wins."),
    ] {
        assert_eq!(told(story, notes).text, told("", "").text, "{story}{notes}");
    }
}

#[test]
fn what_is_distinct_in_a_story_is_only_a_guess() {
    let read = told("You are given N integers, and must find two values at distinct positions.", "");
    assert_eq!(read.text, told("", "").text);
    let read = told("You are given N houses at distinct positions.", "");
    assert!(read.text.contains("# guessed: distinct"), "{}", read.text);
    assert!(read.loose_text.is_some_and(|loose| !loose.contains("distinct")));
}

#[test]
fn zero_is_allowed_where_the_statement_says_so() {
    let input = "첫째 줄에 N이 주어진다. 이 값은 9보다 작거나 같다. 둘째 줄에 N개의 높이가 주어진다. 높이는 50보다 작거나 같은";
    for kind in ["양의 정수 또는 0이다.", "음이 아닌 정수이다."] {
        let read = spec(&format!("{input} {kind}"), "", "2\n3 4\n");
        assert!(read.contains("N in 1..9") && read.contains("[N] in 0..50"), "{read}");
    }
}

#[test]
fn only_a_plain_rule_narrows_the_inputs_for_good() {
    let read = |sentence: &str| {
        let input = format!(
            "The first line contains n (1 ≤ n ≤ 99). The second line contains n integers a (1 ≤ a ≤ 9). {sentence}"
        );
        let text = format!("Input\n{input}\nOutput\nPrint it.\n");
        let read = pasted(&text, "3\n1 3 2\n");
        let widest = Spec::parse(read.loose_text.as_ref().unwrap_or(&read.text), "").unwrap();
        widest.validate(format!("11\n{}2\n", "2 ".repeat(10)).as_bytes()).is_ok()
    };
    assert!(!read("The numbers are distinct."));
    assert!(!read("In all subtasks, n ≤ 10."));
    for sentence in [
        "The numbers need not be distinct.",
        "It is guaranteed that the greatest ones are distinct.",
        "In tests worth 30 points, n ≤ 10.",
        "소수가 하나 이상 있는 입력만 주어진다.",
        "At least one of the numbers is greater than 2.",
    ] {
        assert!(read(sentence), "{sentence}");
    }
}

#[test]
fn numbers_and_subscripts_as_a_copy_leaves_them() {
    for (bound, expected) in [
        ("n<230", "1073741823"),
        ("n≤231-1", "2147483647"),
        ("n≤2.5⋅105", "250000"),
        ("n≤2·10 5", "2e5"),
        ("n≤10 million", "1e7"),
    ] {
        let read = spec(&format!("The only line contains an integer n (1≤{bound})."), "", "5\n");
        assert_eq!(read, format!("n in 1..{expected}"));
    }
    for (list, expected) in [
        ("n integers a1,a2,…,an (1≤ai≤9, ai<ai+1)", "sorted distinct"),
        ("n non-zero integers a1,a2,…,an (−9≤ai≤9)", "a != 0"),
    ] {
        let input = format!("The first line contains n (1≤n≤9). The second line contains {list}.");
        let read = spec(&input, "", "2\n1 2\n");
        assert!(read.contains(expected) && !read.contains("# Un"), "{read}");
    }
    let points = "N\nx_1 y_1\n⋮\nx_N y_N";
    let read = spec(points, "1 ≤ N ≤ 9\n0 ≤ x_i, y_i ≤ 9\nAll x-coordinates are different.", "2\n1 2\n3 4\n");
    assert!(read.ends_with("x in 0..9 distinct, y in 0..9"), "{read}");
}

#[test]
fn a_missing_bound_is_guessed_and_said_to_be() {
    let read = spec("첫째 줄에 N과 K가 주어진다. (1 ≤ N ≤ 9)", "", "3 4\n");
    assert!(read.starts_with("# Unsure: no bound was found for K.; N in 1..9, K in "), "{read}");
}

#[test]
fn an_alphabet_of_the_diagonal_alone_is_a_doubt() {
    let constraints = "2 ≤ N ≤ 9\nA_{i,i} is `-`.\nA_{i,j} is `W` or `L`, for i ≠ j.";
    let read = spec("N\nA_{1,1}…A_{1,N}\n⋮\nA_{N,1}…A_{N,N}", constraints, "2\n-W\nL-\n");
    assert!(read.starts_with("# Unread: A_{i,i} is `-`.; N in 2..9"), "{read}");
}

#[test]
fn the_samples_mend_one_misread_line() {
    let head = "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 9)";
    for (rest, sample, expected) in [
        ("둘째 줄부터 길이 L이 N개 주어진다. (1 ≤ L ≤ 7)", "2\n5\n5\n", "repeat N:;   L in 1..7"),
        (
            "둘째 줄에 M이 주어진다. (1 ≤ M ≤ 9) 다음 줄부터 간선 u, v가 주어진다. (1 ≤ u, v ≤ 7)",
            "1\n2\n5 6\n6 5\n",
            "u in 1..7, v in 1..7",
        ),
        (
            "다음 줄에 배열 B 원소의 수 M과 K가 주어진다. (1 ≤ M, K ≤ 70)",
            "1\n5 16\n",
            "M in 1..70, K in 1..70",
        ),
    ] {
        let read = spec(&format!("{head} {rest}"), "", sample);
        assert!(read.starts_with("# Unsure: the layout is guessed") && read.contains(expected), "{read}");
    }
}

#[test]
fn lines_that_prose_gives_in_few_words() {
    for (input, sample, expected) in [
        ("A single integer r (1 ≤ r ≤ 99).", "2\n", "r in 1..99"),
        (
            "첫째 줄과 둘째 줄에 두 문자열이 주어진다. 문자열은 알파벳 대문자로만 이루어져 있으며, 최대 9글자로 이루어져 있다.",
            "AB\nCDE\n",
            "repeat 2:;   x[1..9] of \"A-Z\"",
        ),
        (
            "The first line contains q (1 ≤ q ≤ 9). Each of the next q lines contains a query.\n1 x: add x (1 ≤ x ≤ 5).\n2: print.",
            "2\n1 4\n2\n",
            "q in 1..9; repeat q:;   | \"1\", x in 1..5;   | \"2\"",
        ),
    ] {
        assert_eq!(spec(input, "", sample), expected);
    }
}

#[test]
fn no_valid_input_is_left_out() {
    for (format, constraints, sample, valid, invalid) in [
        ("p", "0 < p < 1", "0.25\n", "0.01\n", "1.00\n"),
        ("p", "p is positive.\n1 ≤ p ≤ 9", "2.5\n", "1.0\n", "0.9\n"),
        ("p", "0 < p ≤ 9", "9.0\n", "0.1\n", "0.0\n"),
        ("n k", "1 ≤ n, k ≤ 9\nk < n if n > 1", "3 2\n", "1 1\n", "2 2\n"),
        ("p", "p is greater than 0 and less than 9.", "1.5\n", "8.9\n", "9.0\n"),
        ("x", "x = -1 or 1 ≤ x ≤ 9", "3\n", "-1\n", "0\n"),
        ("N", "10 ≤ N ≤ 99\nN은 10원 단위이다.", "20\n", "90\n", "11\n"),
        (
            "n m\nu_1 v_1\n⋮\nu_m v_m",
            "2 ≤ n, m ≤ 9\n1 ≤ u_i, v_i ≤ n\nThe directed graph is simple.",
            "3 2\n1 2\n2 3\n",
            "2 2\n1 2\n2 1\n",
            "2 2\n1 2\n1 2\n",
        ),
        ("p", "2 ≤ p ≤ 100\np is a prime.", "7\n", "11\n", "9\n"),
    ] {
        let read = spec(format, constraints, sample);
        let parsed = Spec::parse(&read.replace("; ", "\n"), "").unwrap();
        assert_eq!(
            [valid, invalid].map(|input| parsed.validate(input.as_bytes()).is_ok()),
            [true, false],
            "{read}"
        );
    }
}

#[test]
fn an_order_or_a_form_in_a_remark_is_a_rule_or_a_doubt() {
    let read = |remark: &str| {
        let lines =
            "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers a_i (1 ≤ a_i ≤ 9)";
        spec(&format!("{lines} — {remark}."), "", "2\n1 2\n")
    };
    assert_eq!(read("the heights, listed from smallest to largest"), "n in 1..9; a[n] in 1..9 sorted");
    for remark in ["the times, earliest first", "the ends, the smaller one first", "powers of two"] {
        assert!(read(remark).starts_with("# Unread"), "{remark}");
    }
}

#[test]
fn each_form_of_a_line_keeps_its_own_bounds() {
    for forms in [
        "1 x: x를 더한다. (1 ≤ x ≤ 99)\n2 x: x를 곱한다. (0 ≤ x ≤ 9)\n3: 비운다.",
        "`1 x` (1 ≤ x ≤ 99): add x.\n`2 x` (0 ≤ x ≤ 9): print x.\n`3`: clear.",
    ] {
        let head = "The first line contains n and q (1 ≤ n, q ≤ 9). Each of the next q lines has a query.";
        let read = spec(&format!("{head}\n{forms}"), "", "3 2\n1 4\n2 3\n");
        assert!(
            read.contains("n in 1..9") && read.contains(r#""1", x in 1..99;   | "2", x2 in 0..9"#),
            "{read}"
        );
    }
}

#[test]
fn a_rule_beside_the_bounds_is_not_skipped() {
    for input in [
        "The only line contains n (1 ≤ n ≤ 99, n is a perfect square).",
        "첫째 줄에 2의 거듭제곱 N이 주어진다. (1 ≤ N ≤ 99)",
        "첫째 줄에 N이 주어진다. N은 1 이상 99 이하이거나 -1이다.",
        "첫째 줄에 C가 분 단위로 주어진다. C는 최대 10시간이다.",
    ] {
        assert!(spec(input, "", "4\n").contains("# Unread"), "{input}");
    }
    assert_eq!(spec("The only line contains n (1 ≤ n ≤ 99, n is the count).", "", "4\n"), "n in 1..99");
}
