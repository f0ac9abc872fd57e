//! The lines of an input, from a format block or from prose.

use super::spec;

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
