/* A call tree as a table whose rows fold. */
import { button, fill, h, tableHead } from "tprof/dom.js";
import { inWords, percent, seconds } from "tprof/format.js";
import { card, meter } from "tprof/widgets/cards.js";

/** @import { Child } from "tprof/dom.js" */
/** @import { Tree, TreeNode } from "tprof/widgets/call_tree.js" */

/** At first, calls with at least this share of the time are unfolded, up to OPEN_ROWS rows. */
const OPEN_SHARE = 0.1;
const OPEN_ROWS = 40;
const DEEPEST_INDENT = 30;

/** @param {Tree} tree */
function openAtFirst({ root, nodes }) {
    const open = new Set([root]);
    let rows = root.children.length;
    for (const node of [...nodes].sort((a, b) => b.total - a.total)) {
        const fits = rows < OPEN_ROWS / 4 || rows + node.children.length <= OPEN_ROWS;
        if (fits && node.parent && open.has(node.parent) && node.total >= OPEN_SHARE * root.total) {
            open.add(node);
            rows += node.children.length;
        }
    }
    return open;
}

/**
 * @param {Tree} tree
 * @param {{titles: [total: string, self: string], name: (node: TreeNode) => Child}} options
 */
export function treeCard(tree, { titles, name }) {
    const open = openAtFirst(tree);
    const hasCalls = tree.nodes.some(({ calls }) => calls !== undefined);
    const body = h("tbody");

    /** @param {TreeNode} node */
    function fold(node) {
        if (!open.delete(node)) open.add(node);
        fill(body, lines(tree.root));
        /** @type {HTMLElement} */ (body.querySelector(`[data-node="${node.id}"]`)).focus();
    }

    /** @param {TreeNode} node */
    function line(node) {
        const share = node.total / tree.root.total || 0;
        const indent = `padding-left: ${16 * Math.min(node.depth, DEEPEST_INDENT)}px`;
        const handle = button("", () => fold(node), {
            class: "fold",
            disabled: node.children.length === 0,
            "aria-expanded": String(open.has(node)),
            "aria-label": `Callees of ${node.name}`,
            "data-node": node.id,
        });
        return h(
            "tr",
            {},
            h("td", { class: "text", style: indent, title: node.name }, handle, name(node)),
            h("td", {}, meter(share), h("span", { class: "share" }, percent(share))),
            h("td", {}, seconds(node.total)),
            h("td", {}, seconds(node.self)),
            node.calls !== undefined && h("td", {}, inWords(node.calls, "count")),
        );
    }

    /** @type {(node: TreeNode) => HTMLElement[]} */
    const lines = (node) =>
        open.has(node) ? node.children.flatMap((child) => [line(child), ...lines(child)]) : [];

    const head = tableHead(["Function", "Share", ...titles, ...(hasCalls ? ["Calls"] : [])], [0]);
    fill(body, lines(tree.root));
    const table = h("table", {}, head, body);
    return card("Call tree", { id: "tree" }, h("div", { class: "table" }, table));
}
