use std::time::Duration;

use proptest::prelude::*;

use super::*;

fn parsed(text: &str, extension: &str) -> Statement {
    Statement::parse(text.as_bytes(), extension, None).unwrap().unwrap()
}

fn samples(statement: &Statement) -> Vec<[&str; 2]> {
    statement.samples.iter().map(|sample| [sample.input.as_str(), sample.answer.as_str()]).collect()
}

#[test]
fn each_form_gives_the_same_samples_and_limits() {
    let forms = [
        (
            "md",
            "Time Limit: 1.5 sec / Memory Limit: 64 MB\n\n## Input\nx\n\n## Output\ny\n\n### Sample Input 1\n```\n2\n# *\n```\n### Sample Output 1\n```\nYes\n```\nIt is so, as we see.",
        ),
        (
            "md",
            "**time limit**: 1500 ms, memory limit: 64 MiB\n\n```input1|2\n2\n# *\n```\n\n```output1\nYes\n```",
        ),
        (
            "md",
            "Time limit: 1.5 s\nMemory limit: 64 MB\n# Input\nx\n# Output\ny\n## Sample Input\n2\n# *\n\n## Sample Output\nYes\n",
        ),
        (
            "html",
            "<script>if (a<b) x</script><div>time limit per test</div>1.5 seconds<div>memory limit per test</div>64 megabytes<div>Examples</div><div>Input<div class='input-output-copier'>Copy</div></div><pre><div>2</div><div># *</div></pre><div>Output</div><pre>Yes<br></pre>",
        ),
        (
            "html",
            "<p>CPU Time limit 1.5 seconds</p><p>Memory limit 64 MB<table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>\n2\n# *\n</pre></td><td><pre>Yes\n</pre></td></tr></table>",
        ),
        (
            "tex",
            "\\begin{problem}{A}{stdin}{stdout}{1.5 seconds}{64 megabytes}\n\\InputFile\nx\n\\OutputFile\ny\n\\Example\n\\begin{example}\n\\exmp{\n2\n# *\n}{\nYes\n}%\n\\end{example}",
        ),
        (
            "txt",
            "Time Limit: 1.5 sec / Memory Limit: 64 MB\r\nInput\r\nx\r\nOutput\r\ny\r\nSample Input 1\r\nCopy\r\n2\r\n# *\r\nSample Output 1\r\nCopy\r\nYes\r\nIt is so, as we see.\r\n\r\nLanguage\r\n",
        ),
        (
            "",
            "time limit per test1.5 seconds\nmemory limit per test64 megabytes\ninput\nstandard input\noutput\nstandard output\nA story.\nInput\nx\nOutput\ny\nExample\nInputCopy\n2\n# *\nOutputCopy\nYes\nNote\nSo.",
        ),
        (
            "txt",
            "Time limit: 1.50 s Memory limit: 64 MB\nInput\nx\nOutput\ny\nConstraints\nz\nExample\nInput:\n\n2\n# *\nOutput:\n\nYes\n",
        ),
        (
            "txt",
            "CPU Time limit 1.5 seconds\nMemory limit 64 MB\nInput\nx\nOutput\ny\nSample Input 1\tSample Output 1\n2\n# *\n\nYes\n\nEdit and Submit",
        ),
        (
            "txt",
            "시간 제한\t메모리 제한\t제출\n1.5 초\t64 MB\t9\n문제\n입력\nx\n출력\ny\n예제 입력 1 \n2\n# *\n예제 출력 1 \nYes\n출처\n어디",
        ),
    ];
    for (extension, text) in forms {
        let statement = parsed(text, extension);
        assert_eq!(samples(&statement), [["2\n# *\n", "Yes\n"]], "{text}");
        let limits = statement.terms.limits;
        assert_eq!(
            (limits.time, limits.memory),
            (Some(Duration::from_millis(1500)), Some(64 * MIB)),
            "{text}"
        );
    }
}

#[test]
fn a_copied_answer_keeps_its_own_blank_lines_and_sentences() {
    for answer in ["1\n\n2\n", "Case 1: it is so.\nCase 2: it is not.\n", "Yes\n\nNo\n", "3\nAnn Bob\n"] {
        let statement = parsed(&format!("Sample Input 1\n1\nSample Output 1\n{answer}"), "txt");
        assert_eq!(samples(&statement), [["1\n", answer]]);
    }
}

#[test]
fn formulas_are_written_alike() {
    for (extension, written) in [
        ("md", "$1 \\leq A_i \\le 2 \\times 10^5$"),
        ("md", "\\(1 \\le A_i \\leqslant 200\\,000\\)"),
        ("md", "<p>1 &le; A<sub>i</sub> <= 200,000</p>"),
        ("md", "1 ≦ Aᵢ ≤ 2·10⁵"),
        ("txt", "1 <= Ai <= 2e5"),
        ("txt", "1 ≤ A \ni\n\u{200b}\n  ≤ 2×10 \n5\n "),
    ] {
        let statement = parsed(&format!("# Input\n\n{written}\n\n# Output\ny"), extension);
        assert_eq!(statement.input.concat().replace(['{', '}'], ""), "1 ≤ A_i ≤ 200000", "{written}");
    }
}

#[test]
fn the_terms_of_judging_are_read() {
    let terms = |sentence: &str| parsed(&format!("# Input\nx\n# Output\n{sentence}"), "md").terms;
    let tolerances = |sentence| [terms(sentence).absolute_tolerance, terms(sentence).relative_tolerance];
    assert_eq!(tolerances("An absolute or relative error of $10^{-6}$ is allowed."), [Some(1e-6); 2]);
    assert_eq!(tolerances("The absolute error must be at most 0.001."), [Some(1e-3), None]);
    assert_eq!(tolerances("절대/상대 오차는 10<sup>-2</sup>까지 허용한다."), [Some(1e-2); 2]);
    for sentence in [
        "If there are several, print any.",
        "Any such path is accepted.",
        "If there is a K that works, print such a K.",
        "여러 개면 아무거나 출력한다.",
        "A small error is allowed.",
        "If it is possible, show one way to do so.",
        "Construct a tree that has these depths.",
        "Construct a permutation with no fixed point.",
        "If there are multiple answers, you may output whichever you like.",
    ] {
        assert!(terms(sentence).other_answers.is_some(), "{sentence}");
    }
    for how in ["any case", "either uppercase or lowercase"] {
        let any_case = terms(&format!("You may print each letter in {how}."));
        assert!(any_case.ignores_case && any_case.other_answers.is_none(), "{how}");
    }
    assert!(terms("time limit per test 1 second").ignores_spacing);
    assert_eq!(terms("Time limit: 1 minute.").limits.time, Some(Duration::from_secs(60)));
    assert_eq!(tolerances("The error may be $5 \\times 10^{-3}$."), [Some(5e-3), None]);
    assert_eq!(tolerances("If it is below 0.5, print it with an error of 1e-6."), [Some(1e-6), None]);
    for plain in ["Print the answer.", "In either case, print a newline.", "If it is empty, print `error`."] {
        assert_eq!(terms(plain), Terms::default(), "{plain}");
    }
    let limits = terms("Time limit: 2,000 ms. Memory limit: 1,024 MB.").limits;
    assert_eq!((limits.time, limits.memory), (Some(Duration::from_secs(2)), Some(1024 * MIB)));
    assert_eq!(terms("Memory limit: 1.5 GB.").limits.memory, Some(1536 * MIB));
}

#[test]
fn korean_numbers_are_written_in_digits() {
    for (text, expected) in [
        ("N은 최대 10만이다.", "N은 최대 100000이다."),
        ("(1 ≤ A ≤ 2만)", "(1 ≤ A ≤ 20000)"),
        ("합은 1억 5천만을 넘지 않는다.", "합은 150000000을 넘지 않는다."),
        ("1.5억, 2만 5천, 10조, 백만이다.", "150000000, 25000, 10000000000000, 1000000이다."),
        ("길이는 만 이하이다.", "길이는 10000 이하이다."),
    ] {
        assert_eq!(notation::plain(text), expected);
    }
    for text in ["0과 1만 주어진다.", "10만큼 간다.", "3 조건을 만족한다.", "최대 만족도", "조 개수"]
    {
        assert_eq!(notation::plain(text), text);
    }
}

#[test]
fn an_example_in_the_story_does_not_hide_the_input() {
    let statement = parsed("# 문제\n이야기\n\n[예시]\n\n그림\n# 입력\nN이 주어진다.\n# 출력\n답", "md");
    assert_eq!((statement.input, statement.warnings), (vec!["N이 주어진다.".to_owned()], Vec::new()));
}

#[test]
fn what_is_no_statement_is_passed_over_or_refused() {
    let parse = |text: &str| Statement::parse(text.as_bytes(), "md", None);
    assert!(parse("# My solutions\n\n## Usage\n```\nmake\n```\n## Output\nA table.").unwrap().is_none());
    assert!(
        parse(&"# Input\nx\n# Output\ny\n".repeat(2)).unwrap_err().message().contains("several statements")
    );
    assert!(parse("%PDF-1.4").unwrap_err().advice().unwrap().contains("--statement -"));
    assert!(parse(&"word ".repeat(50_000)).unwrap_err().message().contains("the limit is"));
    assert!(
        parsed("This is an interactive problem.\n```input1\n1\n```\n```output1\n1\n```", "md")
            .samples
            .is_empty()
    );
}

#[test]
fn powers_formulas_lists_and_tables_stay_readable() {
    let html = "<p>1 ≤ A<sub>i</sub> &lt; 2<sup>n-1</sup>,&nbsp;a<b, 10<sup>9</sup></p>\n\n<ul>\n\t<li>x</li>\n\t<li>\
        <mjx-container class=\"MathJax\"><mjx-assistive-mml><mi>N</mi></mjx-assistive-mml><span>$N$</span></mjx-container></li></ul>\
        <table><tr><td>1</td><td>2</td></tr></table><pre> *\n***</pre><img alt=\"\" src=\"a.png\">";
    let statement = parsed(&format!("# [Gold] A - 1\n### 문제 설명\n\n{html}"), "md");
    let plain =
        "### 문제 설명\n\n1 ≤ A_i < 2^(n-1), a<b, 10^9\n\n- x\n- $N$\n\n1 | 2\n\n *\n***\n[image: a.png]";
    assert_eq!((statement.text.as_str(), statement.number.as_deref()), (plain, Some("1")));
}

proptest! {
    #![proptest_config(crate::seeded_cases(300))]

    #[test]
    fn a_sample_is_never_changed_by_the_markup_round_it(input in r"[#*_.1a&<>$\\][#*_.1a&<>$\\ ]{0,9}[1a]") {
        let statement = parsed(&format!("# Sample Input\n```\n{input}\n```\n# Sample Output\n```\n1\n```"), "md");
        prop_assert_eq!(&statement.samples[0].input, &format!("{input}\n"));
    }
}
