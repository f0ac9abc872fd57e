//! What is left unread or only guessed, and what is no rule at all.

use super::{pasted, spec};
use crate::infer::Inferred;
use crate::inputs::Spec;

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
