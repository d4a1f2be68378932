/* A flame graph, hanging from its root. A click zooms to a function. */
import { numberSetting, saveSettings, setting } from "tprof/address.js";
import { button, fill, h, matches, searchBox } from "tprof/dom.js";
import { count, percent, seconds } from "tprof/format.js";
import { colourName } from "tprof/theme.js";
import { card } from "tprof/widgets/cards.js";
import { addTip, hideTip } from "tprof/widgets/tip.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Tree, TreeNode } from "tprof/widgets/call_tree.js" */
/** @import { Tip } from "tprof/widgets/tip.js" */

const LEVEL_HEIGHT = 20;
/** As shares of the whole width: the narrowest box that is drawn, and that gets a label. */
const NARROWEST = 0.001;
const NARROWEST_LABEL = 0.02;

/**
 * @param {TreeNode} node
 * @param {TreeNode} root
 * @returns {Tip}
 */
function describe(node, root) {
    /** @type {Tip["lines"]} */
    const lines = [
        ["With callees", `${seconds(node.total)} (${percent(node.total / root.total)})`],
        ["Itself", seconds(node.self)],
    ];
    if (typeof node.calls === "number") lines.push(["Calls", count(node.calls)]);
    if (node.calls === null) lines.push(["Times", "estimated from samples"]);
    return { title: node.name, lines };
}

/**
 * Places the boxes of `focus`, its callers and its callees.
 * @param {TreeNode} focus
 */
function layOut(focus) {
    /** @type {{node: TreeNode, level: number, left: number, width: number}[]} */
    const boxes = [];
    const callers = [];
    for (let node = focus.parent; node; node = node.parent) callers.unshift(node);
    callers.forEach((node, level) => boxes.push({ node, level, left: 0, width: 1 }));

    /** @type {(node: TreeNode, level: number, left: number) => void} */
    const place = (node, level, left) => {
        const width = node.total / focus.total;
        if (!(width >= NARROWEST)) return;
        boxes.push({ node, level, left, width });
        for (const child of node.children) {
            place(child, level + 1, left);
            left += child.total / focus.total;
        }
    };
    place(focus, callers.length, 0);
    return boxes;
}

/**
 * @param {Run} run
 * @param {Tree} tree
 * @param {string} hint
 */
export function flameCard(run, { root, nodes }, hint) {
    const graph = h("div", { class: "flame" });

    /** @param {TreeNode} node */
    function zoom(node) {
        saveSettings({ flame: node === root ? null : node.id });
        hideTip();
        draw()?.focus({ preventScroll: true });
    }

    function draw() {
        const focus = nodes[numberSetting("flame", -1)] ?? root;
        const query = setting("flame.find") ?? "";
        const boxes = layOut(focus);
        const buttons = boxes.map(({ node, level, left, width }) => {
            const kind = node === root ? "root" : run.kindOf(node.name);
            const colour = matches(node.name, query) ? colourName(kind, node.name) : "dim";
            const box = button(width > NARROWEST_LABEL && node.name, () => zoom(node), {
                "aria-label": `${node.name}, ${seconds(node.total)}`,
                tabindex: width > NARROWEST_LABEL ? 0 : -1,
                class: colour === "dim" && "dim",
                style: `left: ${100 * left}%; width: ${100 * width}%; top: ${level * LEVEL_HEIGHT}px;
                    background: var(--${colour})`,
            });
            addTip(box, () => describe(node, root));
            return box;
        });
        fill(graph, buttons);
        graph.style.height = `${LEVEL_HEIGHT * boxes.reduce((a, b) => Math.max(a, b.level + 1), 0)}px`;
        return buttons.at(boxes.findIndex(({ node }) => node === focus));
    }

    const tools = searchBox("Highlight", setting("flame.find") ?? "", (text) => {
        saveSettings({ "flame.find": text });
        draw();
    });
    draw();
    return card("Flame graph", { hint, tools, id: "flame" }, h("div", { class: "scrolls" }, graph));
}
