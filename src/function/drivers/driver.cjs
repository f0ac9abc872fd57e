// Calls a solution's function with the JSON values on stdin, and prints the result on a marked line.
"use strict";

const fs = require("fs");
const path = require("path");
const vm = require("vm");

/** A result with more nodes than this has a cycle. */
const MAX_NODES = 3_000_000;

/**
 * @typedef {{is_tree: boolean, depth: number}} NodeKind
 * @typedef {{nodes: (NodeKind | null)[], node_depth: number | null, result: string}} Signature
 * @typedef {{file: string, class: string | null, name: string, signatures: Record<string, Signature>,
 *     answer: string, place: number, gets_imports: boolean}} Call
 */

class ListNode {
    /** @param {any} [val] @param {any} [next] */
    constructor(val = 0, next = null) {
        Object.assign(this, { val, next });
    }
}

class TreeNode {
    /** @param {any} [val] @param {any} [left] @param {any} [right] */
    constructor(val = 0, left = null, right = null) {
        Object.assign(this, { val, left, right });
    }
}

/**
 * LeetCode's heaps. In their older form, those that go by a priority give `{element, priority}`.
 * @param {boolean} isOlder
 */
function heaps(isOlder) {
    class PriorityQueue {
        /** @param {any} order */
        constructor(order) {
            /** @type {(left: any, right: any) => number} */
            this.compare = order.compare ?? order;
            /** @type {any[]} */
            this.items = [];
        }

        /** @param {any} item */
        enqueue(item) {
            let place = this.items.length;
            for (; place > 0 && this.compare(this.items[(place - 1) >> 1], item) > 0; place = (place - 1) >> 1) {
                this.items[place] = this.items[(place - 1) >> 1];
            }
            this.items[place] = item;
            return this;
        }

        dequeue() {
            const { items } = this;
            const [first, last] = [this.front(), items.pop()];
            let place = 0;
            for (let child = 1; child < items.length; place = child, child = 2 * place + 1) {
                child += Number(child + 1 < items.length && this.compare(items[child], items[child + 1]) > 0);
                if (!(this.compare(last, items[child]) > 0)) break;
                items[place] = items[child];
            }
            if (items.length > 0) items[place] = last;
            return first;
        }

        /** @param {any} item */
        push(item) { return this.enqueue(item); }
        pop() { return this.dequeue(); }
        front() { return this.items[0] ?? null; }
        back() { return this.toArray().pop() ?? null; }
        size() { return this.items.length; }
        isEmpty() { return this.items.length === 0; }
        clear() { this.items = []; }
        toArray() { return [...this.items].sort(this.compare); }
    }

    /** @param {number} sign */
    const byPriority = (sign) => class extends PriorityQueue {
        /** @param {any} [options] */
        constructor(options) {
            /** @type {(item: any) => any} */
            const priority = typeof options === "function" ? options : options?.priority ?? ((/** @type {any} */ item) => item);
            const isWrapped = isOlder && !options?.compare;
            /** @type {(item: any) => any} */
            const key = isWrapped ? (item) => item.priority : priority;
            super(options?.compare ?? ((/** @type {any} */ left, /** @type {any} */ right) =>
                sign * (Number(key(left) > key(right)) - Number(key(left) < key(right)))));
            this.priority = isWrapped ? priority : null;
        }

        /** @param {any} element @param {any} [priority] */
        enqueue(element, priority) {
            return super.enqueue(this.priority ? { element, priority: priority ?? this.priority(element) } : element);
        }
    };
    return { PriorityQueue, MinPriorityQueue: byPriority(1), MaxPriorityQueue: byPriority(-1) };
}

/** @param {any[]} value @param {NodeKind} kind @returns {any} */
function decoded(value, kind) {
    if (kind.depth > 0) return value.map((item) => decoded(item, { ...kind, depth: kind.depth - 1 }));
    const Made = vm.runInThisContext(kind.is_tree ? "TreeNode" : "ListNode");
    const nodes = value.map((item) => (item === null ? null : new Made(item)));
    let next = 1;
    for (const node of nodes.filter(Boolean)) {
        for (const link of kind.is_tree ? ["left", "right"] : ["next"]) node[link] = nodes[next++] ?? null;
    }
    return nodes[0] ?? null;
}

/** @param {any} value @returns {string} */
function written(value) {
    if (typeof value === "number" || typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
    if (Symbol.iterator in value) return `[${Array.from(value, written).join(",")}]`;
    if (!("val" in value)) return JSON.stringify(value);
    const [nodes, links] = [[value], "left" in value ? ["left", "right"] : ["next"]];
    for (const node of nodes) {
        if (nodes.length > MAX_NODES) throw new Error("the nodes of the result form a cycle");
        if (node) nodes.push(...links.map((link) => node[link]));
    }
    while (!nodes[nodes.length - 1]) nodes.pop();
    return written(nodes.map((node) => node?.val));
}

/**
 * An empty tree or linked list is written `[]`.
 * @param {any} result @param {number | null} depth How many lists lie round a node. @returns {any}
 */
function withEmptyNodes(result, depth) {
    if (depth && Array.isArray(result)) return Array.from(result, (item) => withEmptyNodes(item, depth - 1));
    return result ?? (depth === null ? null : []);
}

/**
 * LeetCode writes a result as the type that its template declares.
 * @param {any} result @param {string} type @returns {any}
 */
function asDeclared(result, type) {
    if (type === "boolean" && result != null) return Boolean(result);
    return type === "number" && typeof result === "string" && result !== "" ? Number(result) : result;
}

/** @param {Call} call @param {any[]} values @returns {string} */
function answer(call, values) {
    /** @param {(...values: any[]) => any} callee @param {string} name @param {any[]} given */
    const invoke = (callee, name, given) => {
        const { nodes, node_depth, result: type } = call.signatures[name];
        const taken = given.map((value, place) => (nodes[place] ? decoded(value, nodes[place]) : value));
        const [result, changed] = [callee(...taken), taken[call.place]];
        if (call.answer === "argument" || (call.answer === "either" && result === undefined)) return changed ?? [];
        if (call.answer === "prefix" && result >= 0 && result <= changed.length) return changed.slice(0, result);
        return withEmptyNodes(call.gets_imports ? asDeclared(result, type) : result, node_depth);
    };
    const Own = vm.runInThisContext(call.class ?? call.name);
    if (call.answer !== "calls") {
        const instance = call.class && new Own();
        return written(invoke(instance ? instance[call.name].bind(instance) : Own, call.name, values));
    }
    /** @type {[string[], any[][]]} */
    const [names, lists] = [values[0], values[1]];
    /** @param {string} name */
    const plain = (name) => name.toLowerCase().replace(/_/g, "");
    const own = Object.fromEntries(Object.keys(call.signatures).map((name) => [plain(name), name]));
    const instance = invoke((...taken) => new Own(...taken), call.name, lists[0]);
    const results = names.slice(1).map((name) => own[plain(name)]).map((name, place) =>
        written(invoke((...taken) => instance[name](...taken), name, lists[place + 1])));
    return `[${["null", ...results].join(",")}]`;
}

/** @param {Call} call */
function main(call) {
    const values = fs.readFileSync(0, "utf8").split("\n").filter(Boolean).map((line) => JSON.parse(line));
    const filename = path.join(__dirname, `${call.file}.cjs`);
    const source = fs.readFileSync(filename, "utf8");
    const exported = {};
    Object.assign(globalThis, { require, module: { exports: exported }, exports: exported, ListNode, TreeNode });
    if (call.gets_imports) Object.assign(globalThis, heaps(/\.element\b|\{\s*(element|priority)\b/.test(source)));
    try {
        vm.runInThisContext(source, { filename });
        process.stdout.write(`\n\x1e${answer(call, values)}\n`);
    } catch (error) {
        const report = error instanceof Error ? String(error.stack) : `Error: ${error}`;
        console.error(report.split("\n").filter((line) => !/^ +at .*node:/.test(line)).join("\n"));
        process.exitCode = 1;
    }
}

module.exports = main;
