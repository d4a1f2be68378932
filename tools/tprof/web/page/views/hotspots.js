/* The view of the samples: the flame graph, hot functions, loops and lines, and annotated source. */
import { SourcePanel } from "tprof/hotspots/source.js";
import { buildTree } from "tprof/widgets/call_tree.js";
import { columns, factsInLine, notes, tiles } from "tprof/widgets/cards.js";
import { markOf } from "tprof/widgets/cells.js";
import { emptyView } from "tprof/widgets/empty_view.js";
import { flameCard } from "tprof/widgets/flame.js";
import { nameElement } from "tprof/widgets/name.js";
import { tableCard } from "tprof/widgets/table.js";
import { TreeTable } from "tprof/widgets/tree_table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { View } from "tprof/view_list.js" */

const TABLE_ROWS = 8;

/**
 * @param {Run} run
 * @param {Report<"loops">} loops
 * @param {SourcePanel} panel
 */
function loopsCard(run, loops, panel) {
    return tableCard(run, loops.table("loops"), {
        titles: {
            ...{ function: "Function", place: "Loop", verdict: "Kind", self_s: "Own" },
            ...{ total_s: "Total", vector_share: "Vector", vector_bits: "Bits", loads: "Loads" },
            ...{ stores: "Stores", flops: "Flops", divisions: "Div", square_roots: "Sqrt" },
            calls: "Calls",
        },
        cells: {
            place: (row) =>
                panel.link(
                    panel.findLine(row.function, row.file, row.first_line),
                    nameElement(row.place),
                ),
        },
        hint: [
            "Vector is the share of a loop's own time in vector instructions. ",
            ...factsInLine(loops.facts.filter(({ key }) => key !== "sampled_s")),
        ],
        rows: TABLE_ROWS,
    });
}

/** @param {Run} run */
async function draw(run) {
    const [report, loops] = await Promise.all([run.report("hotspots"), run.report("loops")]);
    if (run.isEmpty("hotspots")) return emptyView(run, report, "No samples");

    const sources = run.index.has_source ? await run.part("sources") : [];
    const panel = new SourcePanel(run, sources, loops.table("loops"));
    const tree = buildTree(run, report.table("nodes"), report.data.left_out, (row) => ({
        ...{ name: row.name, depth: row.depth, share: row.share, mark: markOf(row) },
        ...{ total: row.total_s, self: row.self_s },
    }));
    const treeTable = new TreeTable(tree, {
        hint: "Sampled processor time, summed over all threads.",
        times: [
            ["total_s", "Total"],
            ["self_s", "Own"],
        ],
        name: ({ name, mark }) => nameElement(name, { mark }),
    });
    const [ranks, threads] = [report.table("ranks"), report.table("threads")];

    return [
        tiles(report.facts),
        flameCard(run, tree, "Width is sampled processor time. Click a function to zoom."),
        tableCard(run, report.table("functions"), {
            cells: {
                Function: (row) =>
                    panel.link(
                        panel.findFunction(row.name, row.file),
                        nameElement(row.name, { mark: markOf(row) }),
                    ),
            },
            rows: TABLE_ROWS,
        }),
        tableCard(run, report.table("lines"), {
            only: ["Line", "Function", "self_s", "share"],
            cells: {
                Line: (row) =>
                    panel.link(
                        panel.findLine(row.function, row.file, row.line),
                        nameElement(`${row.file}:${row.line}`),
                    ),
            },
            rows: TABLE_ROWS,
        }),
        panel.element,
        loopsCard(run, loops, panel),
        notes(run, { notes: loops.notes.filter((note) => !report.notes.includes(note)) }),
        treeTable.element,
        columns(
            tableCard(run, report.table("modules"), {
                rows: TABLE_ROWS,
                hint: "Where the code lies, also if another library called it.",
            }),
            ranks.total > 1 && tableCard(run, ranks, { rows: TABLE_ROWS }),
        ),
        threads.total > ranks.total && tableCard(run, threads, { rows: TABLE_ROWS }),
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
