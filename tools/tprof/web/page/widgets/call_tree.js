/* Builds a call tree from the rows in which a report lists it. The flame graph and the tree table
 * draw it. */

/**
 * @typedef {object} TreeRow
 * @property {string} name
 * @property {number} depth 0 for a function that has no caller
 * @property {number} total seconds, with its callees
 * @property {number} self seconds, without its callees
 * @property {number | null} [calls] null where samples give the time; a tree of samples has none
 * @property {boolean} [isThrottled]
 */

/**
 * @typedef {TreeRow & {id: number, parent: TreeNode | null, children: TreeNode[]}} TreeNode
 *     `id` is the number of its row, or -1 for the root, which stands for the whole run
 */

/** @typedef {{root: TreeNode, nodes: TreeNode[]}} Tree */

/**
 * @param {TreeRow[]} rows in depth-first order
 * @returns {Tree}
 */
export function buildTree(rows) {
    /** @type {TreeNode} */
    const root = { id: -1, name: "All", depth: -1, total: 0, self: 0, parent: null, children: [] };
    const callers = [root];
    const nodes = rows.map((row, id) => {
        callers.length = Math.min(callers.length, row.depth + 1);
        const parent = callers[callers.length - 1];
        /** @type {TreeNode} */
        const node = { ...row, id, parent, children: [] };
        parent.children.push(node);
        callers.push(node);
        return node;
    });
    root.total = root.children.reduce((sum, child) => sum + child.total, 0);
    return { root, nodes };
}
