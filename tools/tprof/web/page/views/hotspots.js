/* The view of the samples: the flame graph, hot functions and lines, and annotated source. */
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
/** @import { View } from "tprof/view_list.js" */

/** How strongly the hottest line is coloured. */
const MOST_HEAT_PERCENT = 55;

/** @param {Source} source */
function sourceCard({ function: name, file, lines }) {
    const most = lines.reduce((a, line) => Math.max(a, line.total_s), 0) || 1;
    const time = (/** @type {number} */ value) => h("td", {}, value > 0 && seconds(value));
    const rows = lines.flatMap((line, i) => [
        i > 0 &&
            line.line > lines[i - 1].line + 1 &&
            h("tr", {}, h("td", { colspan: 3 }), h("td", { class: "code" }, "⋯")),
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
            h("td", { class: "code" }, line.text),
        ),
    ]);
    const head = tableHead(["Own", "Total", "Line", file], [3]);
    const table = h("table", { class: "source" }, head, h("tbody", {}, rows));
    const hint = lines.some(({ text }) => text !== null)
        ? "Total includes what a line calls. Choose a hot function's name for its source."
        : "The source file could not be read when this page was written.";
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
    const panel = h("div", { class: "stack" });
    const drawSource = () => {
        const source =
            sources.find((each) => each.function === setting("source")) ??
            sources.find(({ lines }) => lines.some(({ text }) => text !== null)) ??
            sources[0];
        fill(panel, source ? sourceCard(source) : withoutSource(run));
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
