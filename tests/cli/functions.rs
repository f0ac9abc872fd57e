//! Solutions that are functions, and graders.

use crate::workspace::*;

/// As LeetHub saves one.
fn leetcode(story: &str, examples: &[(&str, &str)], constraints: &[&str]) -> String {
    let example = |(input, output): &(&str, &str)| {
        format!(
            "<p><strong class=\"example\">Example 1:</strong></p>\n\n<pre>\n<strong>Input:</strong> {input}\n\
             <strong>Output:</strong> {output}\n</pre>\n\n"
        )
    };
    let rules: String = constraints.iter().map(|rule| format!("\t<li>{rule}</li>\n")).collect();
    format!(
        "<h2>1. A Problem</h2><h3>Easy</h3><hr><p>{story}</p>\n\n{}<p><strong>Constraints:</strong></p>\n\n<ul>\n{rules}</ul>\n",
        examples.iter().map(example).collect::<String>()
    )
}

/// As BaekjoonHub saves one. The first row is the table's head.
fn programmers(constraints: &[&str], rows: &[&[&str]]) -> String {
    let row = |cells: &&[&str]| format!("<tr>\n<td>{}</td>\n</tr>\n", cells.join("</td>\n<td>"));
    format!(
        "# [level 1] 세기 - 100 \n\n### 문제 설명\n\n<p>solution 함수를 완성해 주세요.</p>\n\n<h5>제한사항</h5>\n\n\
         <ul>\n<li>{}</li>\n</ul>\n\n<h5>입출력 예</h5>\n<table>\n{}</table>\n",
        constraints.join("</li>\n<li>"),
        rows.iter().map(row).collect::<String>()
    )
}

const COUNT: &str = "def solution(numbers, least):\n    return sum(x >= least for x in numbers)\n";

fn counting() -> Workspace {
    let rules = [
        "numbers의 길이는 1 이상 100,000 이하입니다.",
        "0 ≤ <code>numbers</code>의 원소 ≤ 1,000",
        "1 ≤ <code>least</code> ≤ 1,000",
    ];
    let rows: [&[&str]; 3] =
        [&["numbers", "least", "result"], &["[1, 5, 9]", "4", "2"], &["[7]", "1,000", "0"]];
    Workspace::bare().with("p/README.md", programmers(&rules, &rows)).with("p/count.py", COUNT)
}

/// Each program passes every example. One whose tool is missing is left out.
#[track_caller]
fn assert_all_pass(statement: &str, programs: &[(&str, &str)]) {
    let workspace = Workspace::bare().with("p/README.md", statement);
    for (extension, code) in programs {
        let tool = [("py", "python3"), ("js", "node"), ("java", "javac"), ("cpp", "g++"), ("rs", "rustc")];
        if !is_missing(tool.iter().find(|(own, _)| own == extension).unwrap().1) {
            workspace.write(&format!("p/sol.{extension}"), code);
            workspace.expect(&format!("p/sol.{extension} --no-large --no-search"), "AC");
        }
    }
}

#[test]
fn every_kind_of_value_reaches_a_function_and_comes_back() {
    let input = r#"grid = [["a","\""],["b"]], s = "가 \\\n", big = -9007199254740991, x = 0.5, on = true"#;
    let statement =
        leetcode("Return them.", &[(input, r#"["\"","가 \\\n","-9007199254740991","1","yes"]"#)], &[]);
    assert_all_pass(
        &statement,
        &[
            (
                "py",
                "class Solution:\n    def f(self, grid: List[List[str]], s: str, big: int, x: float, on: bool):\n        print('debug')\n        return deque([grid[0][1], s, str(big), str(floor(x * 2)), self.word(on)])\n    def word(self, on):\n        return 'yes' if on else 'no'\n",
            ),
            (
                "js",
                "const word = on => on ? 'yes' : 'no'\nvar f = function(grid, s, big, x, on) {\n  console.log(1)\n  return [grid[0][1], s, `${big}`, `${x * 2}`, word(on)]\n};",
            ),
            (
                "java",
                "package a.b;\nclass Solution { public List<String> f(char[][] grid, String s, long big, double x, boolean on) { System.out.print(1);\n return List.of(\"\" + grid[0][1], s, \"\" + big, \"\" + (int) (x * 2), on ? \"yes\" : \"no\"); } }",
            ),
            (
                "cpp",
                "class Solution {\n string word(bool on) { return on ? \"yes\" : \"no\"; }\npublic:\n vector<string> f(vector<vector<char>>& grid, const string& s, long long big, double x, bool on) { cout << 1;\n return {{grid[0][1]}, s, to_string(big), to_string(int(x * 2)), word(on)}; } };",
            ),
            (
                "rs",
                "impl Solution { pub fn f(grid: Vec<Vec<char>>, s: String, big: i64, x: f64, on: bool) -> Vec<String> { print!(\"1\");\n vec![grid[0][1].into(), s, big.to_string(), (x * 2.0).to_string(), if on { \"yes\" } else { \"no\" }.into()] } }",
            ),
        ],
    );
}

#[test]
fn lists_and_trees_of_nodes_are_supplied() {
    let examples = [("head = [4,5], root = [1,null,2,3]", "[5,null,2,3]"), ("head = [4,5], root = []", "[]")];
    assert_all_pass(
        &leetcode("Give the root the second value of the list, and return it.", &examples, &[]),
        &[
            (
                "py",
                "class Solution:\n    def f(self, head: Optional[ListNode], root: TreeNode | None) -> Optional[TreeNode]:\n        return root and TreeNode(head.next.val, root.left, root.right)\n",
            ),
            (
                "js",
                "function f(head, root) { return root && new TreeNode(head.next.val, root.left, root.right) }",
            ),
            (
                "java",
                "class Solution { public TreeNode f(ListNode head, TreeNode root) { return root == null ? null : new TreeNode(head.next.val, root.left, root.right); } }",
            ),
            (
                "cpp",
                "struct ListNode { int val; ListNode* next = nullptr; ListNode(int x) : val(x) {} };\nclass Solution { public: TreeNode* f(ListNode* head, TreeNode *root) { return root ? new TreeNode(head->next->val, root->left, root->right) : root; } };",
            ),
            (
                "rs",
                "use std::{cell::RefCell, rc::Rc};\nimpl Solution { pub fn f(head: Option<Box<ListNode>>, root: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>> { root.as_ref()?.borrow_mut().val = head?.next?.val; root } }",
            ),
        ],
    );
}

#[test]
fn an_empty_tree_within_a_list_is_written_as_one() {
    assert_all_pass(
        &leetcode("Give its two children.", &[("root = [1,null,2]", "[[],[2]]")], &[]),
        &[
            (
                "py",
                "class Solution:\n    def f(self, root: TreeNode) -> List[Optional[TreeNode]]:\n        return [root.left, root.right]\n",
            ),
            (
                "js",
                "/** @param {TreeNode} root\n @return {TreeNode[]} */\nvar f = function(root) { return [root.left, root.right] };",
            ),
            (
                "cpp",
                "class Solution { public: vector<TreeNode*> f(TreeNode* root) { return {root->left, root->right}; } };",
            ),
        ],
    );
}

#[test]
fn a_circular_list_is_not_passed_as_a_plain_one() {
    let code = "class Solution:\n    def last(self, head: ListNode) -> int:\n        at = head\n        while at.next is not head:\n            at = at.next\n        return at.val\n";
    let statement = leetcode("You have a circular linked list.", &[("head = [1,2]", "2")], &[]);
    let workspace = Workspace::bare().with("p/README.md", statement).with("p/a.py", code);
    workspace.judge("run p/a.py").exits(2).says("no circular linked lists");
}

#[test]
fn an_argument_that_is_changed_in_place_is_the_answer() {
    assert_all_pass(
        &leetcode("Reverse it in-place.", &[("nums = [1,2,3]", "[3,2,1]")], &[]),
        &[
            ("py", "class Solution:\n    def f(self, nums):\n        nums.reverse()\n"),
            (
                "js",
                "/**\n * @param {number[]} nums\n * @return {void} Do not return anything.\n */\nvar f = nums => { nums.reverse() }",
            ),
            ("java", "class Solution { public void f(int[] nums) { nums[0] = 3; nums[2] = 1; } }"),
            ("cpp", "class Solution { public: void f(vector<int>& nums) { ranges::reverse(nums); } };"),
            ("rs", "impl Solution { pub fn f(nums: &mut Vec<i32>) { nums.reverse() } }"),
        ],
    );
    assert_all_pass(
        &leetcode("Keep the first two, and return 2.", &[("nums = [1,2,3]", "2, nums = [1,2,_]")], &[]),
        &[
            ("py", "class Solution:\n    def f(self, nums: List[int]) -> int:\n        return 2\n"),
            ("js", "var f = function(nums) { return 2 }"),
            ("java", "class Solution { public int f(int[] nums) { return 2; } }"),
            ("cpp", "class Solution { public: int f(vector<int>& nums) { return 2; } };"),
            ("rs", "impl Solution { pub fn f(nums: &mut Vec<i32>) -> i32 { 2 } }"),
        ],
    );
}

#[test]
fn a_class_is_driven_by_a_list_of_calls() {
    let calls = ("\n[\"Sum\", \"add\", \"getMean\"]\n[[1], [2], []]", "\n[null, null, 1.50000]");
    assert_all_pass(
        &leetcode("Implement the class.", &[calls], &[]),
        &[
            (
                "py",
                "class Sum:\n    def __init__(self, first: int):\n        self.all = [first]\n    def add(self, x: int) -> None:\n        self.all.append(x)\n    def getMean(self) -> float:\n        return mean(self.all) + 1e-7\n",
            ),
            (
                "js",
                "var Sum = function(first) { this.sum = first };\nSum.prototype.add = function(x) { this.sum += x };\nSum.prototype.getMean = function() { return this.sum / 2 };",
            ),
            (
                "js",
                "class Sum {\n  constructor(first) { this.all = new MinPriorityQueue().enqueue(first) }\n  add(x) { this.all.enqueue(x) }\n  getMean() { return this.all.dequeue() * 1.5 }\n}",
            ),
            (
                "java",
                "class Sum { int sum; public Sum(int first) { sum = first; } public void add(int x) { sum += x; } public double getMean() { return sum / 2.0; } }",
            ),
            (
                "cpp",
                "class Sum { int sum; public: Sum(int first) : sum(first) {} void add(int x) { sum += x; } double getMean() { return sum / 2.0; } };",
            ),
            (
                "rs",
                "struct Sum(i32);\nimpl Sum { fn new(first: i32) -> Self { Self(first) } fn add(&mut self, x: i32) { self.0 += x } fn get_mean(&self) -> f64 { self.0 as f64 / 2.0 } }",
            ),
        ],
    );
}

#[test]
fn programmers_solutions_need_their_own_imports_and_may_keep_a_trial_main() {
    assert_all_pass(
        &counting().read("p/README.md").replace('\n', "\r\n"),
        &[
            (
                "py",
                "\u{feff}def solution(least, numbers):\r\n    return sum(x >= least for x in numbers)\r\nprint(solution(1, [2]))\r\n",
            ),
            ("js", "const solution = (numbers, least) => numbers.filter(x => x >= least).length"),
            (
                "java",
                "public class Solution { public static void main(String[] a) {} public int solution(int[] numbers, int least) { return numbers.length - 1; } }",
            ),
            (
                "cpp",
                "#include <vector>\nusing namespace std;\n#define int long long\nint count, y1;\nint solution(vector<int> numbers, int least) { return numbers.size() - 1; }\nsigned main() { solution({1}, 2); }",
            ),
        ],
    );
    let workspace =
        counting().with("p/bare.py", "def solution(numbers, least):\n    return len(deque(numbers)) - 1\n");
    assert_note(&workspace.expect("p/bare.py", "RE"), "NameError at p/bare.py:2");
}

#[test]
fn a_program_that_reads_stdin_stays_a_program() {
    let workspace = Workspace::ab()
        .with("ab.py", "def solution(a, b):\n    return a + b\nprint(solution(*map(int, input().split())))\n")
        .with("ab_2.py", "def solution():\n    print(3)\nsolution()\n");
    workspace.judge("run ab.py ab_2.py").exits(0).says("2 passed");
}

#[test]
fn errors_name_the_users_file_and_line() {
    let programs = [
        ("py", "python3", "RE", "def solution(numbers, least):\n    return numbers[9]\n"),
        ("py", "python3", "CE", "def solution(numbers, least):\n    return ]\n"),
        ("js", "node", "RE", "function solution(numbers, least) {\n  return numbers[9].x }"),
        (
            "java",
            "javac",
            "RE",
            "class Solution { public int solution(int[] numbers, int least) {\n return numbers[9]; } }",
        ),
        (
            "java",
            "javac",
            "CE",
            "class Solution { public int solution(int[] numbers, int least) {\n return numbers; } }",
        ),
        (
            "cpp",
            "g++",
            "CE",
            "#include <vector>\nint solution(std::vector<int> numbers, int least) { return nope; }",
        ),
        ("rs", "rustc", "RE", "fn solution(numbers: &[i32], least: i32) -> i32 {\n numbers[9] }"),
        ("rs", "rustc", "CE", "fn solution(numbers: &[i32], least: i32) -> i32 {\n numbers }"),
    ];
    for (extension, _, verdict, code) in programs.into_iter().filter(|(_, tool, ..)| !is_missing(tool)) {
        let path = format!("p/내 풀이.{extension}");
        let result = counting().with(&path, code).expect(&format!("'{path}'"), verdict);
        assert_eq!(result["location"], serde_json::json!({ "path": path, "line": 2 }), "{result:#}");
        assert!(!result.to_string().contains("judge_"), "{result:#}");
    }
}

#[test]
fn what_a_function_prints_is_shown_and_is_no_answer() {
    let workspace =
        counting().with("p/loud.py", "def solution(numbers, least):\n    print(len(numbers) - 1, end='')\n");
    workspace
        .judge("run p/loud.py")
        .exits(1)
        .says("expected 2, got null")
        .says("call: solution([1, 5, 9], 4)")
        .says("stderr:\n    2");
    workspace.write(
        "p/quits.py",
        "def solution(numbers, least):\n    print(len(numbers) - 1)\n    raise SystemExit\n",
    );
    workspace.judge("run p/quits.py").exits(1).says("ended the program before it returned");
}

#[test]
fn order_counts_unless_the_statement_frees_it() {
    let code = "class Solution:\n    def f(self, n: int):\n        return [[3, 4], [1, 2]] if n == 1 else [[4, 3], [1, 2]]\n";
    let run = |story: &str, n: &str| {
        let statement = leetcode(story, &[(&format!("n = {n}"), "[[1,2],[3,4]]")], &[]);
        Workspace::bare().with("README.md", statement).with("a.py", code).judge("run a.py --no-large")
    };
    run("Return the pairs.", "1")
        .exits(1)
        .says("FAIL")
        .says("at [0][0]: expected 1, got 3")
        .says("--any-order");
    run("Return the pairs in <strong>any order</strong>.", "1").exits(0);
    run("Return the pairs in any order.", "2").exits(1).says("FAIL").says("at [0][0]: expected 3, got 4");
    run("Return the subsets in any order.", "2").exits(0);
    run("Find all the pairs.", "1").exits(0);
    run("Return the grid after all moves.", "1").exits(1);
    run("If there are multiple answers, return any of them.", "2").exits(1).says("UNSURE");
}

#[test]
fn an_unclear_entry_is_named_by_a_comment() {
    let code = "class Solution:\n    def one(self, x, y):\n        return 0\n    def two(self, a, b):\n        return len(a) - 1\n";
    let workspace = counting().with("p/a.py", code);
    workspace.judge("run p/a.py").exits(2).says("any of `one`, `two`").says("judge: function one");
    workspace.write("p/a.py", format!("# judge: function two\n{code}"));
    workspace.expect("p/a.py --no-large --no-search", "AC");
    workspace.write("p/a.py", format!("# judge: function tow\n{code}"));
    workspace.judge("run p/a.py").exits(2).says("p/a.py:1:19").says("no function `tow`");
    workspace.write("p/a.py", code.replace("a, b", "numbers, least").replace("(a)", "(numbers)"));
    workspace.expect("p/a.py --no-large --no-search", "AC");
}

#[test]
fn an_example_or_a_test_that_is_no_call_gets_its_place_and_no_verdict() {
    let code = "class Solution:\n    def f(self, nums: List[int]) -> int:\n        return sum(nums)\n";
    let statement = leetcode("Return the sum.", &[("nums = [1,2]", "3"), ("nums = [1,2,...]", "9")], &[]);
    let workspace = Workspace::bare().with("README.md", &statement).with("a.py", code);
    workspace
        .judge("run a.py --no-large")
        .exits(0)
        .says("example 2, on line 13, cannot be read at `[1,2,...]`");
    for (input, message) in
        [("[1,\n", "line 1"), ("[1, \"2\"]\n", "cannot take \"2\""), ("[1]\n2\n", "takes 1 argument")]
    {
        workspace.write("case.txt", input);
        workspace
            .judge("run a.py --input case.txt")
            .exits(2)
            .says(&message.replace("line 1", "case.txt:1:3"))
            .never_says("WA");
    }
    workspace.write("README.md", statement.replace("[1,2]", "[1,2"));
    workspace.judge("run a.py").exits(2).says("no example that can be read").says("on line 6");
}

#[test]
fn tests_are_stored_as_one_value_on_each_line() {
    let workspace = counting().with("answer.txt", "1\n");
    workspace
        .judge_with_stdin("add p/count.py --answer answer.txt", "numbers = [3]\n2\n")
        .exits(2)
        .says("no JSON value");
    workspace.judge_with_stdin("add p/count.py --answer answer.txt", "[3, 1]\r\n2\r\n").exits(0);
    assert_eq!(
        column(&workspace.expect("p/count.py --no-large", "AC")["tests"], "name"),
        "sample-1 sample-2 1"
    );
    // With no statement, the tests beside it do.
    let workspace = Workspace::bare().with("a.py", "def solution(words):\n    return words[::-1]\n");
    let workspace = workspace.with("1.in", "[\"a\", \"b\"]\n").with("1.out", "[ \"b\",\"a\" ]\n");
    workspace.expect("a.py", "AC");
    workspace.write("b.py", "def solution(words):\n    return words[1:] + words[:1]\n");
    workspace.judge("stress b.py --reference a.py").exits(1).says("call: solution([\"");
    workspace.write("1.out", "b a\n");
    workspace.judge("run a.py").exits(2).says("1.out:1:1: this is no JSON value");
}

#[test]
fn other_languages_and_sql_are_listed_once_and_are_no_failure() {
    let workspace = counting().with("p/count.kt", "class Solution { fun solution(n: IntArray, k: Int) = 0 }");
    for name in ["a", "b"] {
        workspace.write(&format!("프로그래머스/{name}/{name}.sql"), "SELECT 1");
    }
    let ran = workspace.judge("run . --no-large --json -").exits(0).says("not in kotlin: p/count.kt");
    assert_eq!(ran.stderr.matches("SQL answers are not judged").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.json()["left_out"].as_array().unwrap().len(), 3);
    workspace.judge("run p/count.kt").exits(2).says("not in kotlin");
}

#[test]
fn the_bounds_give_large_tests_and_a_search_whose_failure_is_a_small_call() {
    let workspace = counting().with("p/strict.py", COUNT.replace(">=", ">"));
    assert_eq!(workspace.expect("p/count.py", "AC")["large"]["bounds"], "all");
    workspace.judge("run p/strict.py --reference p/count.py").exits(1).says("FAIL").says("call: solution([");
    let found = workspace.judge("stress p/strict.py --reference p/count.py --save --json -").exits(1).json();
    let (list, least) = found["counterexample"]["input"].as_str().unwrap().trim().split_once('\n').unwrap();
    assert_eq!(list, format!("[{least}]"));
    workspace.expect("p/strict.py --no-large --no-search", "WA");
}

#[test]
fn the_constraints_become_a_spec_of_the_arguments() {
    let spec = |story: &str, input: &str, rules: &[&str]| {
        let rules: Vec<String> =
            rules.iter().map(|rule| format!("<code>{}</code>", rule.replace('<', "&lt;"))).collect();
        let statement = leetcode(story, &[(input, "1")], &Vec::from_iter(rules.iter().map(String::as_str)));
        let workspace = Workspace::bare().with("p/README.md", statement);
        let printed = workspace.judge("spec ./p --write").exits(0);
        let text = workspace.read("p/input.spec");
        workspace.judge("gen ./p").exits(0);
        assert!(!text.contains("Un"), "{text}{}", printed.stderr);
        Vec::from_iter(text.lines().skip(1).map(|line| line.split("  #").next().unwrap())).join("\n")
    };
    assert_eq!(
        spec(
            "",
            "a = [1,2], b = [3,4], k = 1",
            &["n == a.length == b.length", "1 <= k <= n <= 100", "0 <= a[i], b[i] <= 9"]
        ),
        "a_length in 1..100\nk in 1..a_length\na[a_length] in 0..9\nb[a_length] in 0..9\narguments [a], [b], k"
    );
    let rules = [
        "2 <= n <= 50",
        "edges.length == n - 1",
        "edges[i] = [u_i, v_i]",
        "0 <= u_i, v_i < n",
        "edges represents a valid tree.",
    ];
    assert!(
        spec("", "n = 3, edges = [[0,1],[2,1]]", &rules).contains("repeat n-1 as tree(edges_0, edges_1):")
    );
    let rules = ["The number of nodes in the tree is in the range [0, 99].", "1 <= Node.val <= 5"];
    assert!(
        spec("Given a binary tree.", "root = [1,null,2]", &rules)
            .ends_with("arguments tree(root, root_children)")
    );
}

#[test]
fn a_huge_count_in_words_is_no_length_of_a_list() {
    let rules = [
        "손님은 1명 이상 1,000,000,000명 이하입니다.",
        "대기 시간은 1분 이상 1,000,000,000분 이하입니다.",
        "창구는 1개 이상 500개 이하입니다.",
    ];
    let statement = programmers(&rules, &[&["n", "desks", "result"], &["6", "[7, 10]", "28"]]);
    Workspace::bare()
        .with("p/README.md", statement)
        .judge("spec ./p")
        .exits(0)
        .says("desks_length in 1..500");
}

#[test]
fn a_rule_that_was_not_understood_makes_a_failure_unsure() {
    let rules = ["<code>1 &lt;= nums.length &lt;= 9</code>", "<code>0 &lt;= nums[i] &lt;= 9</code>"];
    let statement = leetcode(
        "You may assume that one value is the majority. Return it.",
        &[("nums = [3,3,4]", "3")],
        &rules,
    );
    let function = |body: &str| {
        format!("class Solution:\n    def f(self, nums: List[int]) -> int:\n        return {body}\n")
    };
    let workspace = Workspace::bare()
        .with("README.md", statement)
        .with("sol.py", function("sorted(nums)[len(nums) // 2]"));
    workspace
        .with("brute.py", function("mode(nums)"))
        .judge("run sol.py --reference brute.py")
        .exits(1)
        .says("UNSURE")
        .says("majority");
}

#[test]
fn a_solution_that_calls_the_sites_own_api_is_only_listed() {
    let code = "# The ask API is already defined for you.\nclass Solution:\n    def find(self, n):\n        return ask(n)\n";
    let workspace = Workspace::bare()
        .with("p/README.md", leetcode("", &[("n = 2", "4")], &[]))
        .with("p/asks.py", code)
        .with(
            "p/Solution.java",
            "class Solution extends Oracle { public int find(int n) { return ask(n); } }",
        )
        .with("p/knows.py", "class Solution:\n    def find(self, n):\n        return 2 * n\n");
    workspace.judge("run p --no-large").exits(0).says("2 files skipped, because it calls an API");
}

#[test]
fn a_compiler_that_is_older_than_leetcodes_gives_no_verdict() {
    if is_missing("g++") {
        return;
    }
    let code = "class Solution { public: int twice(int n) {\n\
        auto go = [](this auto&& go, int n) -> int { return n ? go(n - 1) + 2 : 0; };\nreturn go(n); } };\n";
    let workspace =
        Workspace::bare().with("p/README.md", leetcode("", &[("n = 2", "4")], &[])).with("p/a.cpp", code);
    let version: u32 = workspace.shell("g++ -dumpversion | cut -d. -f1").stdout.trim().parse().unwrap();
    let ran = workspace.judge("run p/a.cpp --no-large");
    if version < 14 {
        ran.exits(2).says("G++ 14")
    } else {
        ran.exits(0)
    };
}

#[test]
fn an_array_that_only_clang_can_capture_is_no_compile_error() {
    if is_missing("g++") {
        return;
    }
    let code = "class Solution { public: int twice(int n) { int seen[n][n];\n\
        auto go = [&]() { return seen[0][0] = 2 * n; };\nreturn go(); } };\n";
    let workspace =
        Workspace::bare().with("p/README.md", leetcode("", &[("n = 2", "4")], &[])).with("p/a.cpp", code);
    let ran = workspace.judge("run p/a.cpp --no-large");
    match workspace.shell("g++ --version").stdout.contains("clang") {
        true => ran.exits(0),
        false => ran.exits(2).says("cannot capture an array"),
    };
}

#[test]
fn a_grader_is_built_with_a_solution_in_its_language() {
    let workspace = Workspace::ab()
        .with("problems/ab/ab.h", "int add(int a, int b);\n")
        .with("problems/ab/grader.cpp", "#include <cstdio>\n#include \"ab.h\"\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }")
        .with("problems/ab/grader.py", "import ab\nprint(ab.add(*map(int, input().split())))\n")
        .with("problems/ab/grader.rs", "mod solution;\nfn main() { println!(\"{}\", solution::add(1, 2)); }")
        .with("problems/ab/grader.java", "public class grader { public static void main(String[] a) { System.out.println(new ab().add(1, 2)); } }")
        .with("problems/ab/reference.py", "def add(a, b):\n    return a + b\n")
        .with("problems/ab/tests/2.in", "2 1\n");
    let solutions = [
        ("cpp", "g++", "#include \"ab.h\"\nint add(int a, int b) { return a + b; }"),
        ("py", "python3", "def add(a, b):\n    return a + b\n"),
        ("rs", "rustc", "pub fn add(a: i32, b: i32) -> i32 { a + b }"),
        ("java", "javac", "public class ab { int add(int a, int b) { return a + b; } }"),
    ];
    for (extension, _, code) in solutions.into_iter().filter(|(_, tool, _)| !is_missing(tool)) {
        workspace.write(&format!("mine.{extension}"), code);
        workspace.expect(&format!("mine.{extension} -p ab"), "AC");
    }
    workspace.write("mine.py", "def add(a, b):\n    return a +\n");
    assert_eq!(workspace.expect("mine.py -p ab", "CE")["location"]["line"], 2);
    workspace.write("mine.js", "exports.add = (a, b) => a + b");
    workspace.judge("run mine.js -p ab").exits(2).says("no grader for javascript");
    workspace.judge("export ab out").exits(2).says("are functions");
}

#[test]
fn stars_in_an_example_are_no_emphasis() {
    let statement = programmers(&[], &[&["s", "result"], &["\"1234\"", "\"***4\""]]);
    assert_all_pass(&statement, &[("py", "def solution(s):\n    return '***' + s[-1]\n")]);
}

#[test]
fn an_example_may_leave_out_the_quotes_of_a_string_of_digits() {
    let statement = programmers(&["1 ≤ <code>n</code> ≤ 9"], &[&["n", "result"], &["4", "11"]]);
    let typed = "#include <string>\nstd::string solution(int n) { return std::to_string(n + 7); }";
    assert_all_pass(&statement, &[("cpp", typed)]);
    let workspace = Workspace::bare()
        .with("p/README.md", statement)
        .with("p/a.py", "def solution(n):\n    return str(n + 7)");
    workspace.judge("run p/a.py").exits(1).says("UNSURE").says("may only lack its quotes");
}

#[test]
fn an_answer_past_the_return_type_is_unsure_also_within_a_list() {
    let rules = ["1 ≤ <code>n</code> ≤ 1,000,000"];
    for (kind, answer, open, close) in [("int", "9", "", ""), ("vector<int>", "[9]", "[", "]")] {
        Workspace::bare()
            .with("README.md", programmers(&rules, &[&["n", "result"], &["3", answer]]))
            .with("a.cpp", format!("#include <vector>\nusing namespace std;\n{kind} solution(int n) {{ return {{int(1LL * n * n)}}; }}"))
            .with("brute.py", format!("def solution(n):\n    return {open}n * n{close}"))
            .judge("run a.cpp --reference brute.py")
            .exits(1)
            .says("UNSURE")
            .says("does not fit the type that the function returns");
    }
}

#[test]
fn what_leetcode_allows_for_is_no_failure() {
    assert_all_pass(
        &leetcode("", &[("n = 2", "4")], &[]),
        &[
            (
                "js",
                "/**\n * @param {number} n\n * @return {number}\n */\nvar twice = function (n) { return `${2 * n}`; };",
            ),
            (
                "java",
                "class Solution { public int twice(int n) { return new DecimalFormat(\"0000\").format(n).length(); } }",
            ),
            (
                "rs",
                "impl Solution { pub fn twice(n: i32) -> i32 { 2 * n } }\n/**\n * How it is called.\n */\n",
            ),
        ],
    );
    let truthy =
        "/**\n * @param {number} n\n * @return {boolean}\n */\nvar isEven = function (n) { return ~n & 1; };";
    assert_all_pass(&leetcode("", &[("n = 2", "true"), ("n = 3", "false")], &[]), &[("js", truthy)]);
    let workspace = Workspace::bare()
        .with("p/README.md", leetcode("", &[("n = 2", "4")], &[]))
        .with("p/a.rs", "use rand::Rng;\nimpl Solution { pub fn twice(n: i32) -> i32 { 2 * n } }")
        .with("p/a.js", "/**\n * @param {function} ask\n */\nvar solution = function (ask) { return ask; };");
    workspace.judge("run p/a.rs").exits(2).says("lacks the crate `rand`");
    workspace.judge("run p/a.js").exits(2).says("an API that only the site has");
}

#[test]
fn another_answer_in_any_order_is_a_doubt_only_if_it_has_other_values() {
    for (other, result) in [("[3,1]", "FAIL"), ("[2,2]", "UNSURE")] {
        let story = format!("Return two parts of n in any order. For 4, {other} is also accepted.");
        let ran = Workspace::bare()
            .with("README.md", leetcode(&story, &[("n = 4", "[1,3]")], &[]))
            .with("a.py", "class Solution:\n    def parts(self, n):\n        return [0, n]")
            .judge("run a.py --no-search --no-large")
            .exits(1);
        assert!(ran.stdout.starts_with(result), "{}", ran.stdout);
    }
}

#[test]
fn strings_of_one_length_in_the_story_are_a_rule() {
    let story = "You are given an array of strings <code>strs</code>, all of the same length.";
    let rules = ["<code>1 &lt;= strs.length &lt;= 9</code>", "<code>1 &lt;= strs[i].length &lt;= 9</code>"];
    Workspace::bare()
        .with("README.md", leetcode(story, &[("strs = [\"ab\",\"cd\"]", "2")], &rules))
        .with("a.py", "class Solution:\n    def f(self, strs):\n        return 2")
        .judge("spec a.py")
        .says("# Unread: You are given");
}
