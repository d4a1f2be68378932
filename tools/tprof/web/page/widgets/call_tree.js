/* Builds a call tree from the rows in which a report lists it. The flame graph and the tree table
 * draw it. */
import { hashOf } from "tprof/names.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Table } from "tprof/types/report.js" */

/**
 * @typedef {object} TreeRow
 * @property {string} name
 * @property {number} depth 0 for a function that has no caller
 * @property {number} total seconds, with its callees
 * @property {number} self seconds, without its callees
 * @property {number | null} share of the threads' time
 * @property {number | null} [calls] null where they are not known; a tree of samples has none
 * @property {string | false} mark as in cells.js
 */

/**
 * @typedef {TreeRow & {row: number, id: string, parent: TreeNode | null, children: TreeNode[]}}
 *     TreeNode `id` stands for its path, and so is the same in another run
 */

/**
 * @typedef {object} Tree
 * @property {TreeNode[]} roots one above the threads' functions, and one above the devices' work if
 *     there is any. The two overlap in time, so they have no sum.
 * @property {TreeNode[]} nodes all others, depth first
 * @property {Table<unknown>} table that it was made from
 * @property {number} leftOut the number of paths that are not in it
 */

/** @param {string} name */
function rootNode(name) {
    /** @type {TreeNode} */
    const root = {
        ...{ name, depth: -1, total: 0, self: 0, share: null, mark: false },
        ...{ row: -1, id: name, parent: null, children: [] },
    };
    return root;
}

/**
 * @template R
 * @param {Run} run
 * @param {Table<R>} table its rows are in depth-first order
 * @param {number} leftOut the paths that the command has left out
 * @param {(row: R) => TreeRow} read
 * @returns {Tree}
 */
export function buildTree(run, table, leftOut, read) {
    const [threads, devices] = ["All threads", "On the devices"].map(rootNode);
    /** @type {TreeNode[]} */
    const callers = [];
    const nodes = table.rows.map(read).map((own, row) => {
        callers.length = Math.min(callers.length, own.depth);
        const parent = callers.at(-1) ?? (run.kindOf(own.name) === "gpu" ? devices : threads);
        const id = hashOf(`${parent.id} ${own.name}`).toString(36);
        /** @type {TreeNode} */
        const node = { ...own, row, id, parent, children: [] };
        parent.children.push(node);
        if (callers.length === 0) parent.total += node.total;
        callers.push(node);
        return node;
    });
    const roots = [threads, devices].filter(({ children }) => children.length > 0);
    return { roots, nodes, table, leftOut: leftOut + table.total - table.rows.length };
}

/**
 * From the root to the node's caller.
 * @param {TreeNode} node
 */
export function callersOf(node) {
    const callers = [];
    for (let at = node.parent; at; at = at.parent) callers.push(at);
    return callers.reverse();
}
