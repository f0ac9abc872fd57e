"""Measures the note on a TLE's growth against solutions of known cost: `growth.py PATH/TO/judge`."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LINEAR = "n or n log n"
PYTHON = "n = int(input())\na = list(map(int, input().split()))\ns = 0\n{}\nprint(s % 1)\n"
CPP = """#include <bits/stdc++.h>
using namespace std;
int n; vector<long long> a; volatile unsigned long long s;
void pick(int i, int ways) {{ s = s + 1; if (i < n) for (int w = 0; w < ways; w++) pick(i + 1, ways); }}
void hop(int i) {{ s = s + 1; if (i < n) hop(i + 1), hop(i + 2); }}
int main() {{ scanf("%d", &n); a.resize(n); for (auto &x : a) scanf("%lld", &x);
{}
puts("0"); }}
"""
EACH = "for (int {0} = 0; {0} < n; {0}++) "
ONE, TWO, THREE, FOUR = ("".join(EACH.format(name) for name in "ijkl"[:depth]) for depth in range(1, 5))

# The law, the size at which the solution takes some seconds, its extension, and its work.
SOLUTIONS = [
    (LINEAR, 1_000_000, "py", "for x in a:\n  for k in range(60): s += x >> k"),
    (LINEAR, 500_000, "py", "for x in a:\n  for _ in range(4): s += pow(x, 10**9, 10**9 + 7)"),
    (LINEAR, 1_000_000, "cpp", ONE + "for (int k = 1; k < 1500; k++) s = s + a[i] % k;"),
    (LINEAR, 1_000_000, "cpp", "for (int k = 0; k < 60; k++) { auto b = a; sort(b.begin(), b.end()); }"),
    ("n^1.5", 200_000, "py", "for x in a:\n  for k in range(int(n**0.5)): s += k"),
    ("n^1.5", 1_000_000, "cpp", ONE + "for (int k = 1; k * k < 4 * n; k++) s = s + a[i] % k;"),
    ("n²", 15_000, "py", "for x in a:\n  for y in a: s += x < y"),
    ("n²", 30_000, "py", "for x in a: s += a.count(x)"),
    ("n²", 8_000, "py", "for x in a: s += sorted(a)[0]"),
    ("n²", 100_000, "cpp", TWO + "s = s + (a[i] < a[j]);"),
    ("n²", 200_000, "cpp", "for (auto x : a) s = s + count(a.begin(), a.end(), x);"),
    ("n³", 1_500, "py", "for i in range(n):\n  for j in range(i, n): s += sum(a[i:j])"),
    ("n³", 500, "py", "for x in a:\n  for y in a:\n    for z in a: s += x < y < z"),
    ("n³", 2_000, "cpp", THREE + "s = s + (a[i] + a[j] == a[k]);"),
    ("n⁴", 300, "cpp", FOUR + "s = s + (a[i] + a[j] == a[k] + a[l]);"),
    ("1.6^n", 45, "cpp", "hop(0);"),
    ("2^n", 23, "py", "for m in range(1 << n): s += sum(a[i] for i in range(n) if m >> i & 1)"),
    ("2^n", 31, "cpp", "pick(0, 2);"),
    ("3^n", 20, "cpp", "pick(0, 3);"),
    ("n!", 11, "py", "import itertools\nfor p in itertools.permutations(a): s += sum(p)"),
]


def judged(judge: str, folder: Path, flags: list[str]) -> tuple[list[str], float]:
    """Gives the notes, and the seconds of the last test."""
    command = [judge, "run", *flags, "--json", "-"]
    printed = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    solution = json.loads(printed)["solutions"][0]
    return solution["notes"], solution["tests"][-1]["cpu_ms"] / 1000


def measure(judge: str, law: str, size: int, extension: str, work: str) -> str:
    """Gives `right`, `silent` or `wrong`."""
    with tempfile.TemporaryDirectory() as name:
        folder, source = Path(name), f"sol.{extension}"
        (folder / source).write_text((PYTHON if extension == "py" else CPP).format(work))
        (folder / "1.in").write_text("4\n3 1 3 7\n")
        (folder / "1.out").write_text("0\n")
        bounds = ["--max-size", str(size), "--max-value", "1e9"]
        notes, _ = judged(
            judge, folder, [source, "--large", *bounds, "--time-limit", "1s", "-t", "large-random"]
        )
        subprocess.run(
            [judge, "spec", source, *bounds, "--write"], cwd=folder, capture_output=True, check=True
        )
        with (folder / "large.txt").open("wb") as large:
            subprocess.run(
                [judge, "gen", source, "--large", "random"], cwd=folder, stdout=large, check=True
            )
        _, seconds = judged(judge, folder, [source, "--input", "large.txt", "--time-limit", "300s"])
    said = re.search(r"grows as about (.+), so about ([\d.,]+) s", "\n".join(notes))
    print(
        f"{law:13} {extension:4} n = {size:<8} takes {seconds:5.1f} s: {said[0] if said else notes}",
        flush=True,
    )
    if not said:
        return "wrong" if any("grows as" in note for note in notes) else "silent"
    ratio = float(said[2].replace(",", "")) / seconds
    return "right" if said[1] == law and 1 / 3 <= ratio <= 3 else "wrong"


def main() -> None:
    outcomes = [measure(str(Path(sys.argv[1]).resolve()), *solution) for solution in SOLUTIONS]
    print(", ".join(f"{outcomes.count(kind)} {kind}" for kind in ["right", "silent", "wrong"]))


if __name__ == "__main__":
    main()
