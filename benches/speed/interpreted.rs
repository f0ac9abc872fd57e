//! Stress tests in languages whose runtime is slow to start.

use std::path::PathBuf;

use crate::bench::{Bench, compare_slow};

const CASES: usize = 400;

const PYTHON: &str = "import sys
from collections import Counter
input = sys.stdin.readline
n = int(input())
print(sum(count * (count - 1) // 2 for count in Counter(map(int, input().split())).values()))
";
const PYTHON_REFERENCE: &str = "n = int(input())
a = list(map(int, input().split()))
print(sum(a[i] == a[j] for i in range(n) for j in range(i)))
";

const JAVA: &str = "import java.io.*; import java.util.*;
public class Main { public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    in.readLine();
    Map<String, Integer> seen = new HashMap<>();
    long pairs = 0;
    for (StringTokenizer words = new StringTokenizer(in.readLine()); words.hasMoreTokens(); ) {
        String word = words.nextToken();
        pairs += seen.getOrDefault(word, 0);
        seen.put(word, seen.getOrDefault(word, 0) + 1);
    }
    System.out.println(pairs);
} }";
const JAVA_REFERENCE: &str = "import java.util.*;
class Brute { public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int[] a = new int[in.nextInt()];
    int pairs = 0;
    for (int i = 0; i < a.length; i++) { a[i] = in.nextInt(); for (int j = 0; j < i; j++) if (a[i] == a[j]) pairs++; }
    System.out.println(pairs);
} }";

fn inputs(bench: &Bench) -> Vec<PathBuf> {
    bench.write("problems/p/input.spec", "n in 1..20\na[n] in 1..10\n");
    bench.write("problems/p/problem.toml", "");
    let write = |seed: usize| {
        bench.write(&format!("inputs/{seed}"), bench.output(&format!("judge gen p --seed {seed}")));
        bench.dir.join(format!("inputs/{seed}"))
    };
    (0..CASES).map(write).collect()
}

fn stress(bench: &Bench, files: [&str; 2], commands: [String; 2]) {
    let (inputs, [solution, reference]) = (inputs(bench), files);
    let floor =
        || commands.iter().for_each(|line| bench.spawn_loops_of(&shlex::split(line).unwrap(), &inputs));
    let line = format!(
        "judge stress {solution} --reference {reference} -p p --cases {CASES} -j 2 --require-sandbox"
    );
    compare_slow(floor, || bench.run(&line));
}

pub fn python(bench: &Bench) {
    bench.write("mine.py", PYTHON);
    bench.write("brute.py", PYTHON_REFERENCE);
    // Past any version manager's shim.
    let python = bench.output("python3 -c 'import sys; print(sys.executable)'");
    let files = ["mine.py", "brute.py"];
    stress(bench, files, files.map(|file| format!("'{}' {file}", python.trim())));
}

pub fn java(bench: &Bench) {
    bench.write("Main.java", JAVA);
    bench.write("Brute.java", JAVA_REFERENCE);
    bench.run("javac -d classes Main.java Brute.java");
    let java = bench.output("sh -c 'command -v java'");
    let command = |class| format!("'{}' -XX:+UseSerialGC -XX:-UsePerfData -cp classes {class}", java.trim());
    stress(bench, ["Main.java", "Brute.java"], ["Main", "Brute"].map(command));
}
