/* A flame graph, hanging from its root. A click zooms to a function. */
import { saveSettings, setting } from "tprof/address.js";
import { button, fill, h, matches, searchBox } from "tprof/dom.js";
import { count, inWords, seconds } from "tprof/format.js";
import { shortName } from "tprof/names.js";
import { colourName } from "tprof/theme.js";
import { callersOf } from "tprof/widgets/call_tree.js";
import { card } from "tprof/widgets/cards.js";
import { addTip, hideTip } from "tprof/widgets/tip.js";
import { leftOutLine } from "tprof/widgets/tree_table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Tree, TreeNode } from "tprof/widgets/call_tree.js" */
/** @import { Tip } from "tprof/widgets/tip.js" */
/** @typedef {{node: TreeNode, level: number, left: number, width: number}} Box */

const LEVEL_HEIGHT = 20;
/** As shares of the whole width: the narrowest box that is drawn, and that gets a label. */
const NARROWEST = 0.001;
const NARROWEST_LABEL = 0.02;

/**
 * @param {TreeNode} node
 * @returns {Tip}
 */
function describe(node) {
    if (!node.parent) return { title: node.name, lines: [] };
    /** @type {Tip["lines"]} */
    const lines = [
        ["With callees", `${seconds(node.total)} (${inWords(node.share, "fraction")})`],
        ["Itself", seconds(node.self)],
    ];
    if (typeof node.calls === "number") lines.push(["Calls", count(node.calls)]);
    if (node.mark) lines.push(["Marked as", node.mark]);
    return { title: node.name, lines };
}

/**
 * Places the boxes of `focus`, its callers and its callees.
 * @param {TreeNode} focus
 * @param {number} whole the seconds of the whole width
 */
function layOut(focus, whole) {
    /** @type {Box[]} */
    const boxes = callersOf(focus).map((node, level) => ({ node, level, left: 0, width: 1 }));

    /** @type {(node: TreeNode, level: number, left: number) => void} */
    const place = (node, level, left) => {
        const width = node.total / whole;
        if (!(width >= NARROWEST)) return;
        boxes.push({ node, level, left, width });
        for (const child of node.children) {
            place(child, level + 1, left);
            left += child.total / whole;
        }
    };
    place(focus, boxes.length, 0);
    return boxes;
}

/**
 * @param {Run} run
 * @param {Tree} tree
 * @param {string} hint
 * @param {(node: TreeNode) => void} [chosen] is told of a function that was clicked
 */
export function flameCard(run, tree, hint, chosen) {
    const graphs = h("div", { class: "scrolls" });

    /** @param {TreeNode} node */
    function zoom(node) {
        saveSettings({ flame: node.parent && node.id });
        hideTip();
        draw();
        const box = graphs.querySelector(`[data-node="${node.id}"]`);
        if (box instanceof HTMLElement) box.focus({ preventScroll: true });
        if (node.parent) chosen?.(node);
    }

    /** @param {Box} box */
    function boxButton({ node, level, left, width }) {
        const kind = node.parent ? run.kindOf(node.name) : "root";
        const isFound = matches(node.name, setting("flame.find") ?? "");
        const element = button(width > NARROWEST_LABEL && shortName(node.name), () => zoom(node), {
            "aria-label": node.parent ? `${node.name}, ${seconds(node.total)}` : node.name,
            "data-node": node.id,
            tabindex: width > NARROWEST_LABEL ? 0 : -1,
            class: !isFound && "dim",
            style: `left: ${100 * left}%; width: ${100 * width}%; top: ${level * LEVEL_HEIGHT}px;
                background: var(--${isFound ? colourName(kind, node.name) : "dim"})`,
        });
        addTip(element, () => describe(node));
        return element;
    }

    function draw() {
        const wanted = setting("flame");
        const focus = tree.nodes.find(({ id }) => id === wanted);
        const tops = focus ? [focus] : tree.roots;
        const whole = Math.max(...tops.map(({ total }) => total));
        const graphOf = (/** @type {TreeNode} */ top) => {
            const boxes = layOut(top, whole);
            const levels = boxes.reduce((a, { level }) => Math.max(a, level + 1), 0);
            const style = `height: ${LEVEL_HEIGHT * levels}px`;
            return h("div", { class: "flame", style }, boxes.map(boxButton));
        };
        fill(graphs, tops.map(graphOf));
    }

    const tools = searchBox("Highlight", setting("flame.find") ?? "", (text) => {
        saveSettings({ "flame.find": text });
        draw();
    });
    draw();
    return card("Flame graph", { hint, tools, id: "flame" }, graphs, leftOutLine(tree));
}
