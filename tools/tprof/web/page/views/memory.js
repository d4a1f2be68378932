/* The view of the heap: its size over time, and the lines that allocated it. */
import { count } from "tprof/format.js";
import { card, notes, tiles } from "tprof/widgets/cards.js";
import { SERIES_COLOURS, seriesColour, stepChart } from "tprof/widgets/charts.js";
import { emptyView } from "tprof/widgets/empty_view.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { Curve } from "tprof/widgets/charts.js" */
/** @import { View } from "tprof/view_list.js" */

/**
 * The ranks with the highest peaks get a colour each.
 * @param {Report<"memory">} report
 */
function heapCard(report) {
    const table = report.table("heap");
    /** @type {Map<number, Curve["points"]>} */
    const points = new Map();
    for (const { rank, time_s: time, bytes } of table.rows) {
        if (!points.has(rank)) points.set(rank, []);
        points.get(rank)?.push([time, bytes]);
    }
    /* If the page has no room for all rows, the last rank's curve is incomplete and is left out. */
    const isCut = table.total > table.rows.length;
    const ranks = [...points.keys()].slice(0, isCut ? -1 : undefined);
    const highest = report
        .rows("ranks")
        .filter(({ rank }) => ranks.includes(rank))
        .slice(0, SERIES_COLOURS)
        .map(({ rank }) => rank);
    const curves = ranks.map((rank) => ({
        title: `Rank ${rank}`,
        colour: highest.includes(rank) ? seriesColour(highest.indexOf(rank)) : null,
        points: points.get(rank) ?? [],
    }));
    const hint = isCut && `The first ${count(ranks.length)} ranks; --ranks chooses others.`;
    return (
        curves.length > 0 &&
        card("The heap over time", { hint, id: "heap" }, stepChart(curves, "bytes", "Other ranks"))
    );
}

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("memory");
    if (run.isEmpty("memory")) return emptyView(run, report, "No heap to show");
    return [
        tiles(report.facts),
        heapCard(report),
        tableCard(run, report.table("objects"), {
            hint: report.table("ranks").total > 1 && "Summed over the ranks, each at its own peak.",
        }),
        ...otherTables(run, report, ["heap", "objects"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const memoryView = { title: "Heap", command: "memory", adviceLink: "See the heap", draw };
