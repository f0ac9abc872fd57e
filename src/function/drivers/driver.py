"""Calls a solution's function with the JSON values on stdin, and prints the result on a marked line."""

import builtins
import gc
import json
import os
import sys
from typing import Any

# A result with more nodes than this has a cycle.
MAX_NODES = 3_000_000
# What sites have installed, and a user may not.
PACKAGES = ("sortedcontainers", "numpy")


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


def imports(source: bytes) -> "dict[str, Any]":
    """LeetCode's, in its order: a later module's name hides an earlier one's."""
    names: dict[str, Any] = {"ListNode": ListNode, "TreeNode": TreeNode}
    modules = (
        "string re datetime collections heapq bisect copy math random statistics itertools functools"
    )
    every = [*modules.split(), "operator", "io", "sys", "json", "builtins", "typing"]
    if any(name in source for name in (b"SortedList", b"SortedDict", b"SortedSet")):
        every.append("sortedcontainers")
    for module in every:
        exec(f"from {module} import *", names)  # noqa: S102
    names.update({module: sys.modules[module] for module in every})
    # `typing` has stand-ins for these, which cannot be called in every version.
    names.update(
        {name: getattr(sys.modules["collections"], name) for name in ("Counter", "OrderedDict")}
    )
    sys.setrecursionlimit(550_000)
    return names


def decoded(value: Any, is_tree: bool, depth: int, names: "dict[str, Any]") -> Any:
    if depth:
        return [decoded(item, is_tree, depth - 1, names) for item in value]
    make = names.get("TreeNode", TreeNode) if is_tree else names.get("ListNode", ListNode)
    nodes = [None if item is None else make(item) for item in value]
    rest = iter(nodes[1:])
    for node in filter(None, nodes):
        for link in ("left", "right") if is_tree else ("next",):
            setattr(node, link, next(rest, None))
    return nodes[0] if nodes else None


def encoded(value: Any) -> Any:
    """For what JSON has no form of."""
    if not hasattr(value, "val"):
        if hasattr(value, "tolist"):
            return value.tolist()
        return list(value) if hasattr(value, "__iter__") else float(value)
    nodes, links = [value], ("left", "right") if hasattr(value, "left") else ("next",)
    for node in nodes:
        if len(nodes) > MAX_NODES:
            raise ValueError("the nodes of the result form a cycle")
        if node is not None:
            nodes += [getattr(node, link) for link in links]
    while nodes[-1] is None:
        nodes.pop()
    return [None if node is None else node.val for node in nodes]


def with_empty_nodes(result: Any, depth: "int | None") -> Any:
    """An empty tree or linked list is written `[]`. `depth` is how many lists lie round a node."""
    if depth and isinstance(result, (list, tuple)):
        return [with_empty_nodes(item, depth - 1) for item in result]
    return [] if result is None and depth is not None else result


def answer(call: "dict[str, Any]", values: "list[Any]", names: "dict[str, Any]") -> str:
    def invoke(callee: Any, name: str, arguments: "list[Any]") -> Any:
        signature = call["signatures"][name]
        for place, node in enumerate(signature["nodes"][: len(arguments)]):
            if node:
                arguments[place] = decoded(arguments[place], node["is_tree"], node["depth"], names)
        result = callee(*arguments)
        if call["answer"] == "argument" or (call["answer"] == "either" and result is None):
            return [] if arguments[call["place"]] is None else arguments[call["place"]]
        if call["answer"] == "prefix" and result in range(len(arguments[call["place"]]) + 1):
            return arguments[call["place"]][:result]
        return with_empty_nodes(result, signature["node_depth"])

    write = json.JSONEncoder(default=encoded, ensure_ascii=False, separators=(",", ":")).encode
    if call["answer"] != "calls":
        callee = getattr(names[call["class"]](), call["name"]) if call["class"] else names[call["name"]]
        return write(invoke(callee, call["name"], values))
    own = {name.lower().replace("_", ""): name for name in call["signatures"]}
    instance, results = invoke(names[call["class"]], call["name"], values[1][0]), ["null"]
    for place in range(1, len(values[0])):
        name = own[values[0][place].lower().replace("_", "")]
        # It is written at once, since a later call may change it.
        results.append(write(invoke(getattr(instance, name), name, values[1][place])))
    return f"[{','.join(results)}]"


def finish(line: str) -> None:
    if sys.__stdout__:
        sys.__stdout__.flush()
        sys.__stdout__.buffer.write(f"\n\x1e{line}\n".encode(errors="replace"))


def main(call: "dict[str, Any]") -> None:
    # The collector would walk the arguments again and again while they are read.
    gc.disable()
    values = [json.loads(line) for line in sys.stdin.buffer]
    getattr(gc, "freeze", gc.enable)()
    gc.enable()
    path = os.path.join(os.path.dirname(__file__), call["file"] + ".py")
    with open(path, "rb") as file:
        source = file.read()
    module = sys.modules[call["file"]] = type(sys)(call["file"])
    names = vars(module)
    try:
        names.update(imports(source) if call["gets_imports"] else {}, __builtins__=builtins)
        exec(compile(source, path, "exec", dont_inherit=True), names)  # noqa: S102
        finish(answer(call, values, names))
    except Exception as error:  # noqa: BLE001
        if isinstance(error, ModuleNotFoundError) and error.name in PACKAGES:
            finish(f"!it needs the package {error.name}; install that with `pip install {error.name}`")
            return
        import traceback

        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != path:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames, limit=-100)
        sys.exit(1)
