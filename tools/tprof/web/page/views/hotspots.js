/* The view of the samples: the flame graph, hot functions, loops and lines, and annotated source. */
import { linkTo, saveSettings, setting } from "tprof/address.js";
import { fill, h, tableHead } from "tprof/dom.js";
import { seconds } from "tprof/format.js";
import { card, columns, noDataCard, notes, tiles } from "tprof/widgets/cards.js";
import { flameCard } from "tprof/widgets/flame.js";
import { buildTree } from "tprof/widgets/call_tree.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";
import { treeCard } from "tprof/widgets/tree_table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Source } from "tprof/types/hotspots.js" */
/** @import { Loop } from "tprof/types/loops.js" */
/** @import { View } from "tprof/view_list.js" */

/** How strongly the hottest line is coloured. */
const MOST_HEAT_PERCENT = 55;

/** @param {Loop} loop */
function colourOf({ verdict, innermost }) {
    if (verdict === null || !innermost) return "var(--muted)";
    return verdict === "scalar" ? "var(--poor)" : "var(--good)";
}

/**
 * Makes a bar for each loop around a line, the outermost first.
 * @param {Loop[]} loops
 * @param {number} line
 */
function loopBars(loops, line) {
    const around = loops.filter(
        (loop) => Number(loop.first_line) <= line && line <= Number(loop.last_line),
    );
    const stripes = around.map((loop) => `${colourOf(loop)} 0 3px, transparent 0 6px`);
    const layers = stripes.map(
        (stripe, i) =>
            `linear-gradient(to right, ${stripe}) ${12 + 6 * i}px 0 / 6px 100% no-repeat`,
    );
    const style = `padding: 0 0 0 ${12 + 6 * around.length}px; background: ${layers.join() || "none"}`;
    return h("td", { style, "data-loops": around.length });
}

/** @param {Loop} loop */
function loopLabel(loop) {
    const verdict = loop.innermost ? (loop.verdict ?? "unknown") : "outer";
    const width = loop.innermost && loop.vector_bits ? `, ${loop.vector_bits} bits` : "";
    return h(
        "span",
        { class: "hint loop", style: `margin-left: 2em; color: ${colourOf(loop)}` },
        `${verdict} loop${width}, ${seconds(loop.total_s)}`,
    );
}

/**
 * @param {Source} source
 * @param {Loop[]} allLoops
 */
function sourceCard({ function: name, file, note, lines }, allLoops) {
    const loops = allLoops
        .filter((loop) => loop.file === file && loop.function === name)
        .sort((a, b) => Number(a.first_line) - Number(b.first_line));
    const most = lines.reduce((a, line) => Math.max(a, line.total_s), 0) || 1;
    const time = (/** @type {number} */ value) => h("td", {}, value > 0 && seconds(value));
    const rows = lines.flatMap((line, i) => [
        i > 0 &&
            line.line > lines[i - 1].line + 1 &&
            h("tr", {}, h("td", { colspan: 4 }), h("td", { class: "code" }, "⋯")),
        h(
            "tr",
            {
                class: "warm",
                style: `--heat: ${(MOST_HEAT_PERCENT * line.total_s) / most}%`,
                "data-line": line.line,
            },
            time(line.self_s),
            time(line.total_s),
            h("td", { class: "hint" }, String(line.line)),
            loopBars(loops, line.line),
            h(
                "td",
                { class: "code" },
                line.text,
                loops.filter((loop) => loop.first_line === line.line).map(loopLabel),
            ),
        ),
    ]);
    const head = tableHead(["Own", "Total", "Line", "Loop", file], [4]);
    const table = h("table", { class: "source" }, head, h("tbody", {}, rows));
    const hint =
        note ?? "Total includes what a line calls. Choose a hot function's name for its source.";
    return card(
        `Source of ${name}`,
        { hint, id: "source" },
        h("div", { class: "scrolls", tabindex: 0 }, table),
    );
}

/** @param {Run} run */
function withoutSource(run) {
    const why = run.index.has_source
        ? "The hottest functions have no line information. Build the program with -g."
        : run.index.served
          ? "Source files lie outside the results, so the server shows them only with tprof serve --source."
          : "The page was written with --no-source.";
    return card("Source", { id: "source" }, h("p", { class: "hint" }, why));
}

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("hotspots");
    if (report.rows("functions").length === 0) {
        const how =
            "Sampling shows the hot functions and source lines of a program, with no rebuild.";
        return [
            noDataCard("This run was not sampled", how, "tracerun --collect samples ./program"),
        ];
    }
    const sources = run.index.has_source ? await run.part("sources") : [];
    const loops = await run.report("loops");
    const panel = h("div", { class: "stack" });
    const drawSource = () => {
        const source =
            sources.find((each) => each.function === setting("source")) ??
            sources.find(({ lines }) => lines.some(({ text }) => text !== null)) ??
            sources[0];
        fill(panel, source ? sourceCard(source, loops.rows("loops")) : withoutSource(run));
    };

    /**
     * Makes a link that shows a function's source, if the page has it.
     * @param {string} name
     */
    function selectingLink(name) {
        if (!sources.some((source) => source.function === name)) return name;
        const link = h("a", { href: linkTo("hotspots", { source: name }), class: "marked" }, name);
        link.addEventListener("click", (event) => {
            event.preventDefault();
            saveSettings({ source: name });
            drawSource();
            panel.scrollIntoView({ block: "nearest" });
        });
        return link;
    }

    const tree = buildTree(
        report
            .rows("nodes")
            .map(({ name, depth, total_s: total, self_s: self }) => ({ name, depth, total, self })),
    );
    drawSource();
    return [
        tiles(report.facts),
        flameCard(
            run,
            tree,
            "Width is sampled time, summed over all threads. Click a function to zoom.",
        ),
        tableCard(run, report.table("functions"), {
            cells: { Function: (row) => selectingLink(row.name) },
            rows: 8,
        }),
        tableCard(run, loops.table("loops"), {
            cells: {
                Function: (row) => h("span", {}, `${row.place} in `, selectingLink(row.function)),
            },
            only: [
                "Function",
                "self_s",
                "total_s",
                "vector_share",
                "vector_bits",
                "loads",
                "stores",
                "flops",
                "divisions",
                "square_roots",
                "calls",
            ],
            hint: "Vector is the share of a loop's own time in vector instructions.",
            rows: 8,
        }),
        notes(run, loops),
        panel,
        tableCard(run, report.table("lines"), {
            cells: { Function: (row) => selectingLink(row.function) },
            rows: 8,
        }),
        treeCard(tree, { titles: ["Total", "Own"], name: ({ name }) => selectingLink(name) }),
        columns(...otherTables(run, report, ["functions", "lines", null])),
        notes(run, report),
    ];
}

/** @type {View} */
export const hotspotsView = {
    title: "Hot spots",
    command: "hotspots",
    adviceLink: "See the hot spots",
    draw,
};
