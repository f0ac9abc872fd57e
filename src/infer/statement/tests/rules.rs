//! Bounds and rules that a spec keeps.

use super::spec;
use crate::inputs::Spec;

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
fn zero_is_allowed_where_the_statement_says_so() {
    let input = "첫째 줄에 N이 주어진다. 이 값은 9보다 작거나 같다. 둘째 줄에 N개의 높이가 주어진다. 높이는 50보다 작거나 같은";
    for kind in ["양의 정수 또는 0이다.", "음이 아닌 정수이다."] {
        let read = spec(&format!("{input} {kind}"), "", "2\n3 4\n");
        assert!(read.contains("N in 1..9") && read.contains("[N] in 0..50"), "{read}");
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
