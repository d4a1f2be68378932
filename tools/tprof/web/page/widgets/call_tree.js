/* A call tree, from the rows in which a report lists it. */

/** @import { Row } from "tprof/report.js" */

/**
 * @typedef {object} TreeNode
 * @property {number} id its row; -1 for the root, which stands for all
 * @property {Row} row
 * @property {string} name
 * @property {number} total seconds
 * @property {number} self seconds
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children
 */

/** @typedef {{root: TreeNode, nodes: TreeNode[]}} Tree */

/**
 * @param {Row[]} rows depth first
 * @returns {Tree}
 */
export function buildTree(rows) {
    /** @type {TreeNode} */
    const root = { id: -1, row: {}, name: "All", total: 0, self: 0, parent: null, children: [] };
    const open = [root];
    const nodes = rows.map((row, id) => {
        open.length = Math.min(open.length, row.depth + 1);
        const parent = open[open.length - 1];
        const [total, self] = [row.inclusive_s ?? row.total_s, row.exclusive_s ?? row.self_s];
        /** @type {TreeNode} */
        const node = { id, row, name: row.name, total, self, parent, children: [] };
        parent.children.push(node);
        open.push(node);
        return node;
    });
    root.total = root.children.reduce((sum, child) => sum + child.total, 0);
    return { root, nodes };
}
