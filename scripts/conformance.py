"""Checks the judge against the test data of problemtools, BAPCtools and p2d.

Run it with scripts/conformance. The data is downloaded from PyPI, and is not part of this project.
"""

import hashlib
import html
import io
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import urllib.parse
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

INDEX = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/")
DISTRIBUTIONS = {
    "problemtools-1.20260907": "55f19b6a72ef5cb07daf0a4e612be963a15e7972891a3afb0fff89244b6228c6",
    "bapctools-2026.10.0": "7d2adcf8a6deacf410f8b9277d059126fa3206126c90c75a178e815478f4273e",
    "p2d-0.4.0": "32a95bad6e7c854c51b22a428c7344853ed30ffe58b12ba8ef452b216ea11ff8",
}
SANDBOX_PROBES = {"hello", "hellounix"}
# docs/formats.md explains these.
UNDERFLOWS = 2
KNOWN_DISAGREEMENTS = {"constant_in_submission.py"}


@dataclass(frozen=True)
class ValidatorCase:
    flags: str
    answer: bytes
    output: bytes
    is_accepted: bool


def download(distribution: str, into: Path) -> Path:
    if not (into / distribution).is_dir():
        page = f"{INDEX}/{distribution.split('-')[0]}/"
        with urllib.request.urlopen(page) as response:
            links = re.findall(r'href="([^"#]+)', response.read().decode())
        link = next(link for link in links if link.endswith(f"/{distribution}.tar.gz"))
        with urllib.request.urlopen(urllib.parse.urljoin(page, html.unescape(link))) as response:
            archive = response.read()
        if hashlib.sha256(archive).hexdigest() != DISTRIBUTIONS[distribution]:
            sys.exit(f"{distribution} is not the pinned file")
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(into, filter="data")
    return into / distribution


def run(judge: str, *args: str) -> Any:
    command = [judge, "run", "--no-explain", "--json", "-", *args]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def problemtools_cases(root: Path) -> Iterator[ValidatorCase]:
    for code in sorted(root.glob("tests/default_validator_tests/*/expected_exit_code.txt")):
        args = code.with_name("args.txt")
        yield ValidatorCase(
            flags=args.read_text() if args.exists() else "",
            answer=code.with_name("judge.ans").read_bytes(),
            output=code.with_name("user.out").read_bytes(),
            is_accepted=code.read_text().strip() == "42",
        )


def bapctools_cases(root: Path) -> Iterator[ValidatorCase]:
    text = (root / "test/default_output_validator/default_output_validator.yaml").read_text()
    for group in yaml.safe_load_all(text):
        for key in ("ac", "wa"):
            for output in group.get(key, []):
                answer = str(group["ans"]).encode()
                yield ValidatorCase(group["flags"], answer, str(output).encode(), key == "ac")


def check_validator(judge: str, name: str, cases: list[ValidatorCase], allowed: int) -> bool:
    """Each case becomes a test whose input is the output, which `cat` then prints."""
    with tempfile.TemporaryDirectory() as package:
        secret = Path(package, "data/secret")
        secret.mkdir(parents=True)
        Path(package, "problem.yaml").write_text("problem_format_version: 2025-09\n")
        for number, case in enumerate(cases):
            settings = json.dumps({"output_validator_args": case.flags.split()})
            (secret / f"{number:04}.yaml").write_text(settings)
            (secret / f"{number:04}.in").write_bytes(case.output)
            (secret / f"{number:04}.ans").write_bytes(case.answer)
        report = run(judge, "--command", "cat", "-p", package, "--time-limit", "5s")
    results = zip(cases, report["solutions"][0]["tests"], strict=True)
    wrong = [c for c, test in results if test["verdict"] != ("AC" if c.is_accepted else "WA")]
    print(f"{name}: {len(cases) - len(wrong)} of {len(cases)} validator cases")
    for case in wrong:
        print(f"  differs: {case}")
    return len(wrong) <= allowed


def write_generated_settings(package: Path) -> None:
    """BAPCtools writes this file when it generates tests, and some packages ship without it."""
    generators, settings = package / "generators/generators.yaml", package / "data/test_group.yaml"
    if generators.exists() and not settings.exists():
        listed = (yaml.safe_load(generators.read_text()) or {}).get("test_group.yaml", {})
        if "output_validator_args" in listed:
            settings.write_text(json.dumps(listed))


def check_submissions(judge: str, name: str, packages: list[Path]) -> bool:
    agreed, differing, errors = 0, [], []
    for package in packages:
        report = run(judge, str(package))
        errors += [error["message"] for error in report["errors"]]
        for solution in report["solutions"]:
            # BAPCtools files these in the wrong folder on purpose.
            if solution["passed"] != (".bad." in solution["path"]):
                agreed += 1
            else:
                differing.append(solution)
    total = agreed + len(differing) + len(errors)
    print(f"{name}: {agreed} of {total} submissions in {len(packages)} packages")
    for line in errors + [f"{solution['path']} got {solution['verdict']}" for solution in differing]:
        print(f"  differs: {line}")
    unexplained = {Path(solution["path"]).name for solution in differing} - KNOWN_DISAGREEMENTS
    return agreed > 0 and not errors and not unexplained


def main(judge: str, downloads: str) -> int:
    problemtools, bapctools, p2d = (download(name, Path(downloads)) for name in DISTRIBUTIONS)
    bapc_packages = [
        package
        for package in sorted((bapctools / "test/problems").iterdir())
        if package.name not in SANDBOX_PROBES and any(package.glob("data/s*/**/*.in"))
    ]
    for package in bapc_packages:
        write_generated_settings(package)
    results = [
        check_validator(judge, "problemtools", list(problemtools_cases(problemtools)), 0),
        check_validator(judge, "BAPCtools", list(bapctools_cases(bapctools)), UNDERFLOWS),
        check_submissions(judge, "problemtools", sorted(problemtools.glob("examples/*/"))),
        check_submissions(judge, "BAPCtools", bapc_packages),
        check_submissions(judge, "Polygon", sorted(p2d.glob("test/test_data/*.zip"))),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
