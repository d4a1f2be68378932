/* A call tree as a table whose rows fold. It searches, and unfolds to a chosen function. */
import { saveSettings, setting } from "tprof/address.js";
import { button, fill, h, matches, searchBox, tableHead } from "tprof/dom.js";
import { count, inWords, plural, seconds } from "tprof/format.js";
import { callersOf } from "tprof/widgets/call_tree.js";
import { card } from "tprof/widgets/cards.js";
import { shareBar } from "tprof/widgets/cells.js";

/** @import { Child } from "tprof/dom.js" */
/** @import { Tree, TreeNode } from "tprof/widgets/call_tree.js" */

/**
 * @typedef {object} TreeOptions
 * @property {string} hint
 * @property {[key: string, title: string][]} times the columns of `total` and `self`
 * @property {(node: TreeNode) => Child} name
 */

/** At first, calls with at least this share of the time are unfolded, up to OPEN_ROWS rows. */
const OPEN_SHARE = 0.1;
const OPEN_ROWS = 30;
/** The tree unfolds to at most this many paths of a chosen function, and of a search. */
const FOLLOWED_PATHS = 5;
const FOUND_PATHS = 50;
const DEEPEST_INDENT = 24;

/** @param {TreeNode[]} nodes */
function longestFirst(nodes) {
    return [...nodes].sort((a, b) => b.total - a.total);
}

/** @param {Tree} tree */
function openAtFirst({ roots, nodes }) {
    const open = new Set(roots);
    let rows = 0;
    for (const node of longestFirst(nodes.filter(({ share }) => (share ?? 0) >= OPEN_SHARE))) {
        const fits = rows < OPEN_ROWS / 4 || rows + node.children.length <= OPEN_ROWS;
        if (fits && node.parent && open.has(node.parent)) {
            open.add(node);
            rows += node.children.length;
        }
    }
    return open;
}

/**
 * Says what a tree lacks.
 * @param {Tree} tree
 */
export function leftOutLine({ leftOut, table }) {
    const are = leftOut === 1 ? "is" : "are";
    const command = table.command === "tree" ? "tree" : `${table.command} --tree top-down`;
    const text = `${plural(leftOut, "path")} with little time ${are} left out; tprof ${command} --min 0 --top 0 shows all.`;
    return leftOut > 0 && h("p", { class: "hint foot", "data-left-out": leftOut }, text);
}

export class TreeTable {
    /**
     * @param {Tree} tree
     * @param {TreeOptions} options
     */
    constructor(tree, options) {
        this.tree = tree;
        this.options = options;
        /** The settings hold only the nodes that differ from this. */
        this.usual = openAtFirst(tree);
        this.flipped = new Set(setting("tree.folds")?.split("."));
        /** @type {string | null} */
        this.chosen = null;
        this.body = h("tbody");
        this.status = h("p", { class: "hint foot", role: "status" });

        const hasCalls = tree.nodes.some(({ calls }) => calls !== undefined);
        const times = options.times.map(([, title]) => title);
        const head = tableHead(
            ["Function", "Share", ...times, ...(hasCalls ? ["Calls"] : [])],
            [0],
        );
        const source = { "data-report": tree.table.commandLine, "data-table": tree.table.key };
        const tools = searchBox("Search the tree", setting("tree.find") ?? "", (text) => {
            saveSettings({ "tree.find": text });
            this.draw();
        });
        this.element = card(
            "Call tree",
            { id: "tree", hint: options.hint, tools },
            h("div", { class: "table" }, h("table", { class: "tree", ...source }, head, this.body)),
            this.status,
            leftOutLine(tree),
        );
        this.draw();
    }

    /** @param {TreeNode} node */
    isOpen(node) {
        return this.usual.has(node) !== this.flipped.has(node.id);
    }

    /** @param {TreeNode[]} nodes */
    flip(nodes) {
        for (const { id } of nodes) if (!this.flipped.delete(id)) this.flipped.add(id);
        saveSettings({ "tree.folds": [...this.flipped].join(".") });
        this.draw();
    }

    /**
     * Marks a function's rows, and may unfold the tree to the longest of them.
     * @param {string} name
     * @param {boolean} unfolds
     */
    follow(name, unfolds) {
        const own = longestFirst(this.tree.nodes.filter((node) => node.name === name));
        const callers = new Set(own.slice(0, FOLLOWED_PATHS).flatMap(callersOf));
        this.chosen = name;
        if (unfolds) this.flip([...callers].filter((node) => !this.isOpen(node)));
        else this.draw();
    }

    /**
     * @param {TreeNode} node
     * @param {boolean} folds
     * @param {boolean} isMarked
     */
    line(node, folds, isMarked) {
        const fold = () => {
            this.flip([node]);
            this.focus(node, "button");
        };
        const handle = button("", fold, {
            class: "fold",
            disabled: !folds || node.children.length === 0,
            "aria-expanded": String(this.isOpen(node)),
            "aria-label": `Callees of ${node.name}`,
        });
        const indent = `padding-left: ${14 * Math.min(node.depth, DEEPEST_INDENT)}px`;
        const [[total], [self]] = this.options.times;
        return h(
            "tr",
            { "data-row": node.row, class: isMarked && "chosen" },
            h(
                "td",
                { class: "text long", style: indent },
                h("span", { class: "branch" }, handle, this.options.name(node)),
            ),
            h("td", { "data-key": "share" }, shareBar(node.share)),
            h("td", { "data-key": total }, seconds(node.total)),
            h("td", { "data-key": self }, seconds(node.self)),
            node.calls !== undefined &&
                h("td", { "data-key": "calls" }, inWords(node.calls, "count")),
        );
    }

    /**
     * @param {TreeNode} node
     * @param {"a" | "button"} tag
     */
    focus(node, tag) {
        const element = this.body.querySelector(`[data-row="${node.row}"] ${tag}`);
        if (element instanceof HTMLElement) element.focus({ preventScroll: true });
    }

    /** @param {string} query */
    drawFound(query) {
        const all = longestFirst(this.tree.nodes.filter(({ name }) => matches(name, query)));
        const found = new Set(all.slice(0, FOUND_PATHS));
        const shown = new Set([...found].flatMap((node) => [...callersOf(node), node]));
        const nodes = this.tree.nodes.filter((node) => shown.has(node));
        fill(
            this.body,
            nodes.map((node) => this.line(node, false, found.has(node))),
        );
        fill(
            this.status,
            all.length === 0 && "Nothing matches the search.",
            all.length > found.size && `The ${found.size} longest of ${count(all.length)} paths.`,
        );
    }

    draw() {
        const query = setting("tree.find")?.trim();
        if (query) {
            this.drawFound(query);
            return;
        }
        /** @type {(node: TreeNode) => HTMLElement[]} */
        const below = (node) =>
            (this.isOpen(node) ? node.children : []).flatMap((child) => [
                this.line(child, true, child.name === this.chosen),
                ...below(child),
            ]);
        fill(this.body, this.tree.roots.flatMap(below));
        fill(this.status);
    }
}
