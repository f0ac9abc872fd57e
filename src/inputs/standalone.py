"""Validates stdin by the input.spec at the end of this file. Exit code 42 accepts, and 43 rejects.

Every value is handled as an integer, its code: a number is itself without its decimal point, and a
word or a character is its rank.
"""

from __future__ import annotations

import json
import math
import operator
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

MAX_MAGNITUDE = 10**36
TOKEN = re.compile(r"[^ \n\r\t]*")
NUMBER = re.compile(r"(-?)(0|[1-9][0-9]{0,40})(?:\.([0-9]+))?")


def power(base: int, exponent: int) -> int:
    if not 0 <= exponent < 2**32 or (abs(base) > 1 and exponent > 128):
        raise OverflowError
    return int(base**exponent)


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": lambda left, right: abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1),
    "Remainder": lambda left, right: left % abs(right),
    "Power": power,
    "Min": min,
    "Max": max,
    "Gcd": math.gcd,
    "Less": operator.lt,
    "AtMost": operator.le,
    "Equal": operator.eq,
    "Unequal": operator.ne,
    "And": lambda _, right: right != 0,
    "Or": lambda _, right: right != 0,
}


class Invalid(Exception):
    pass


def fail(message: str) -> NoReturn:
    raise Invalid(message)


class Column:
    """A field's earlier values."""

    def __init__(self) -> None:
        self.seen: set[tuple[int, ...]] = set()
        self.last: tuple[int, ...] | None = None
        self.rows: list[tuple[int, ...]] = []
        self.recalled: set[tuple[int, ...]] = set()

    def add(self, field: Any, value: tuple[int, ...]) -> None:
        if "sorted" not in field:
            if value in self.seen:
                fail(f"{field['name']} repeats an earlier value")
            self.seen.add(value)
        elif self.last is not None and (
            self.last > value or (self.last == value and "distinct" in field)
        ):
            fail(f"{field['name']} is out of order")
        self.last = value


def check_grid(field: Any, rows: list[tuple[int, ...]]) -> None:
    name, size = field["name"], len(rows)
    once = field.get("once", [])
    if any(sum(row.count(int(code)) for row in rows) != once.count(code) for code in set(once)):
        fail(f"{name} does not have a value as often as `once` or `exactly` says")
    if ("symmetric" in field or "diagonal" in field) and any(len(row) != size for row in rows):
        fail(f"{name} must have as many rows as columns")
    if "diagonal" in field and any(rows[at][at] != int(field["diagonal"]) for at in range(size)):
        fail(f"{name} has another value on its diagonal")
    if "symmetric" in field and any(rows[a][b] != rows[b][a] for a in range(size) for b in range(a)):
        fail(f"{name} must be symmetric")


def count_joins(edges: list[tuple[int, int]]) -> int:
    """How many of the edges join two parts that were apart."""
    parents: dict[int, int] = {}

    def root(vertex: int) -> int:
        while vertex in parents:
            parents[vertex] = parents.get(parents[vertex], parents[vertex])
            vertex = parents[vertex]
        return vertex

    for start, end in edges:
        start, end = root(start), root(end)
        if start != end:
            parents[start] = end
    return len(parents)


def has_cycle(edges: list[tuple[int, int]]) -> bool:
    targets: dict[int, list[int]] = {}
    incoming: dict[int, int] = {}
    for start, end in edges:
        targets.setdefault(start, []).append(end)
        incoming[end] = incoming.get(end, 0) + 1
    free = [vertex for vertex in targets if vertex not in incoming]
    while free:
        for end in targets.pop(free.pop(), []):
            incoming[end] -= 1
            if incoming[end] == 0:
                free.append(end)
    return bool(targets)


class Reader:
    def __init__(self, spec: Any, text: str) -> None:
        self.spec, self.text, self.offset = spec, text, 0
        self.fields: list[Any] = spec["fields"]
        self.values, self.sums = [0] * len(self.fields), [0] * len(self.fields)
        self.columns = [Column() for _ in self.fields]
        self.lists: list[list[int]] = [[] for _ in self.fields]
        self.ranks = [
            {
                member: rank
                for rank, member in enumerate(field.get("words") or field.get("characters", ""))
            }
            for field in self.fields
        ]
        self.index, self.count, self.rule = 0, 0, ""

    def read(self) -> None:
        self.block(self.spec["body"])
        self.check_grids(range(len(self.fields)))
        if self.offset < len(self.text):
            fail("expected the end of the input")

    def value(self, expression: Any) -> int:
        kind = expression[0]
        if kind == "Number":
            return int(expression[1])
        if kind == "Name":
            return int(self.values[expression[1]])
        if kind == "Index":
            return self.index
        if kind == "At":
            values, position = self.lists[expression[1]], self.value(expression[2])
            if not 1 <= position <= len(values):
                raise OverflowError
            return int(values[position - 1])
        if kind == "Sum":
            return self.add_up(max(len(self.lists[place]) for place in expression[1]), expression[2])
        left = self.value(expression[1])
        if kind == ("Or" if left else "And"):
            return int(left != 0)
        return self.bounded(int(OPERATORS[kind](left, self.value(expression[2]))))

    def add_up(self, length: int, each: Any) -> int:
        outer_index, total = self.index, 0
        for self.index in range(1, length + 1):
            with suppress(ArithmeticError):
                total += self.value(each)
            self.bounded(total)
        self.index = outer_index
        return total

    @staticmethod
    def bounded(number: int) -> int:
        if abs(number) > MAX_MAGNITUDE:
            raise OverflowError
        return number

    def span(self, field: Any) -> tuple[int, int]:
        """The lowest and the highest code."""
        if "bounds" not in field:
            return 0, len(field.get("words") or field["characters"]) - 1
        scale = 10 ** field["decimals"]
        low, high = (self.bounded(self.value(bound) * scale) for bound in field["bounds"])
        above, below = field["is_open"]
        return low + above, high - below

    def spend(self, count: int) -> None:
        self.count += count
        if self.count > self.spec["max_values"]:
            fail("the input has too many values")

    def is_at_line_start(self) -> bool:
        return self.offset == 0 or self.text[self.offset - 1] == "\n"

    def expect(self, text: str) -> None:
        if not self.text.startswith(text, self.offset):
            fail(f"expected {text!r}")
        self.offset += len(text)

    def separator(self) -> None:
        if not self.is_at_line_start():
            self.expect(" ")

    def is_next(self, text: str, endings: str) -> bool:
        """Whether the text comes next, after any space that is due, with one of the endings after it."""
        start = self.offset + (not self.is_at_line_start() and self.text.startswith(" ", self.offset))
        end = start + len(text)
        return self.text.startswith(text, start) and self.text[end : end + 1] in endings

    def block(self, statements: Any) -> None:
        for kind, self.rule, content in statements:
            if kind == "line":
                self.line(content)
            elif kind == "repeat":
                self.repeat(content)
            else:
                self.require(content)

    def require(self, condition: Any) -> None:
        if not self.value(condition):
            fail("these values break a `require` condition")

    def line(self, forms: Any) -> None:
        if len(forms) > 1:
            forms = [
                form for form in forms if form[0][0] == "literal" and self.is_next(form[0][1], " \n\r")
            ]
            forms = sorted(forms, key=lambda form: len(form[0][1])) or fail("the line has no known form")
        for kind, content in forms[-1]:
            if kind == "field":
                self.field(content)
            elif kind == "require":
                self.require(content)
            elif kind == "continuation":
                return
            elif content:
                self.separator()
                self.expect(content)
                if self.text[self.offset : self.offset + 1] not in " \n\r":
                    fail(f"expected {content!r} alone")
        self.expect("\n")

    def field(self, place: int) -> None:
        field, column = self.fields[place], self.columns[place]
        least, most = map(self.value, field["length"]) if "length" in field else (1, 1)
        if most < 0:
            fail(f"the length of {field['name']} comes to {most}")
        is_text = "characters" in field
        codes = tuple(self.string(place, least, most) if is_text else self.numbers(place, most))
        if "distinct" in field or "sorted" in field:
            earlier = column if "column" in field else Column()
            for value in [codes] if "column" in field else zip(codes):
                earlier.add(field, value)
        if "among" in field and codes not in self.columns[field["among"]].recalled:
            fail(f"{field['name']} is none of the earlier values")
        if "recalled" in field:
            column.recalled.add(codes)
        numbers = [int(field["numbers"][code]) for code in codes] if field.get("numbers") else codes
        if "listed" in field:
            self.lists[place] += (
                [ord(field["characters"][code]) for code in codes] if is_text else numbers
            )
        if "total" in field:
            self.sums[place] += len(codes) if is_text else sum(numbers)
            if self.sums[place] > self.value(field["total"]) * 10 ** field.get("decimals", 0):
                fail(f"the total of {field['name']} goes past its bound")
        if "once" in field or "symmetric" in field or "diagonal" in field:
            column.rows.append(codes)
        self.values[place] = numbers[0] if len(codes) == 1 and "length" not in field else len(codes)

    def numbers(self, place: int, length: int) -> list[int]:
        field, outer_index, codes = self.fields[place], self.index, []
        self.spend(length)
        for position in range(1, length + 1):
            self.separator()
            if "length" in field:
                self.index = position
            found = TOKEN.match(self.text, self.offset)
            token, (low, high) = found[0] if found else "", self.span(field)
            code = self.ranks[place].get(token) if "words" in field else parse(token, field["decimals"])
            if code is None or not low <= code <= high:
                fail(f"{field['name']} cannot be {token[:40]!r}")
            self.offset += len(token)
            codes.append(code)
        self.index = outer_index
        return codes

    def string(self, place: int, least: int, most: int) -> list[int]:
        field, ranks, before = self.fields[place], self.ranks[place], self.offset
        codes: list[int] = []
        if most == 0 or (least <= 0 and self.text.startswith("\n", self.offset)):
            return codes
        if "joins_previous" not in field:
            self.separator()
        ends_by_length = " " in ranks or "joins_next" in field
        while self.offset < len(self.text):
            character = self.text[self.offset]
            if character not in ranks and "joins_next" not in field and character not in " \n\r":
                fail(f"{field['name']} may not hold the character {character!r}")
            if character not in ranks or (ends_by_length and len(codes) == most):
                break
            codes.append(ranks[character])
            self.offset += 1
        self.spend(len(codes))
        if not least <= len(codes) <= most:
            fail(f"the length of {field['name']} is {len(codes)}, outside {least}..{most}")
        if not codes:
            self.offset = before
        return codes

    def repeat(self, repeat: Any) -> None:
        (least, most), closing, shape = (
            map(self.value, repeat["count"]),
            repeat["until"],
            repeat["shape"],
        )
        outer_index, rule, fields = self.index, self.rule, range(*repeat["fields"])
        for place in fields:
            self.columns[place] = Column()
        count, keys, edges = 0, set(), []
        while True:
            is_at_end = self.offset == len(self.text)
            if closing is not None:
                has_ended = self.is_next(closing, "\n")
            else:
                has_ended = is_at_end if repeat["until_end"] else count >= most
            if has_ended:
                break
            if count >= most or (closing is not None and is_at_end):
                fail("the rows do not end where they must")
            self.index = count = count + 1
            for place in repeat["lists"]:
                self.lists[place] = []
            self.spend(1)
            self.block(repeat["body"])
            self.rule = rule
            if repeat["keys"]:
                keys.add(tuple(self.values[place] for place in repeat["keys"]))
                if len(keys) < count:
                    fail("this row repeats an earlier one")
            if shape:
                edges.append((self.values[shape["ends"][0]], self.values[shape["ends"][1]]))
        if count < least or most < 0:
            fail(f"there are {count} rows, outside {least}..{most}")
        if closing:
            self.separator()
        if closing is not None:
            self.expect(closing + "\n")
        self.check_grids(fields)
        if shape:
            self.check_graph(shape, edges)
        self.index = outer_index

    def check_grids(self, fields: range) -> None:
        for place in fields:
            field, rows = self.fields[place], self.columns[place].rows
            self.columns[place].rows = []
            if rows:
                for grid in [[row] for row in rows] if "per_row" in field else [rows]:
                    check_grid(field, grid)

    def check_graph(self, shape: Any, edges: list[tuple[int, int]]) -> None:
        vertices = self.count_vertices(shape["ends"], len(edges))
        if shape["simple"] and len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) < len(
            edges
        ):
            fail("the graph has a loop or a repeated edge")
        if shape["connected"] and count_joins(edges) != vertices - 1:
            fail("the edges do not connect all the vertices")
        if shape["connected"] and shape["tree"] and len(edges) != vertices - 1:
            fail("the edges do not form a tree")
        if shape["acyclic"] and has_cycle(edges):
            fail("the edges have a cycle")

    def count_vertices(self, ends: list[int], rows: int) -> int:
        """All that either end can be, also when a bound depends on the row or on the other end."""
        (first, second), spans = sorted(ends), []
        read = self.values[first]
        for self.index in (1, max(rows, 1)):
            spans.append(self.span(self.fields[first]))
            for self.values[first] in spans[-1]:
                spans.append(self.span(self.fields[second]))
        self.values[first] = read
        ends = [end for low, high in spans if low <= high for end in (low, high)]
        return max(ends) - min(ends) + 1 if ends else 1


def parse(token: str, decimals: int) -> int | None:
    """A number has no plus sign and no leading zeros, and is not -0."""
    found = NUMBER.fullmatch(token)
    if not found or len(found[3] or "") > decimals:
        return None
    magnitude = int(found[2] + (found[3] or "").ljust(decimals, "0"))
    return (-magnitude or None) if found[1] else magnitude


def objection(spec: Any, data: bytes) -> str | None:
    """Why the input is invalid, if it is."""
    try:
        reader = Reader(spec, data.decode())
    except UnicodeDecodeError:
        return "this is not UTF-8 text"
    try:
        reader.read()
        return None
    except Invalid as error:
        reason = str(error)
    except ArithmeticError:
        reason = "with these values, the rule divides by zero, goes past 1e36, or looks outside a list"
    line = reader.text.count("\n", 0, reader.offset) + 1
    return f"line {line}: {reason}; the rule is `{reader.rule}`"


def main(specs: dict[str, str]) -> NoReturn:
    group = sys.argv[2] if len(sys.argv) > 2 and sys.argv[1] == "--group" else ""
    reason = objection(json.loads(specs.get(group, specs[""])), sys.stdin.buffer.read())
    if reason:
        sys.stderr.buffer.write(f"{reason}\n".encode())
    sys.exit(43 if reason else 42)
