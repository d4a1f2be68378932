/* The view of the heap: its size over time, and the lines that allocated it. */
import { count } from "tprof/format.js";
import { card, noDataCard, notes, tiles } from "tprof/widgets/cards.js";
import { seriesColour, stepChart } from "tprof/widgets/charts.js";
import { otherTables } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { RowOf, Table } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {Table<RowOf<"memory", "heap">>} table */
function heapCard(table) {
    /** @type {Map<number, import("tprof/widgets/charts.js").Curve>} */
    const curves = new Map();
    for (const { rank, time_s: time, bytes } of table.rows) {
        const curve = curves.get(rank) ?? {
            title: `Rank ${rank}`,
            colour: seriesColour(curves.size),
            points: [],
        };
        curves.set(rank, curve);
        curve.points.push([time, bytes]);
    }
    /* If the page has no room for all rows, the last rank's curve is incomplete and is left out. */
    const isCut = table.total > table.rows.length;
    const shown = [...curves.values()].slice(0, isCut ? -1 : undefined);
    const hint = isCut
        ? `The first ${count(shown.length)} ranks; --ranks chooses others.`
        : undefined;
    return (
        shown.length > 0 &&
        card("The heap over time", { hint, id: "heap" }, stepChart(shown, "bytes"))
    );
}

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("memory");
    if (report.rows("objects").length === 0) {
        const how =
            "This view shows the heap over time, which lines allocated it, and what was never freed.";
        return [
            noDataCard("The heap was not recorded", how, "tracerun --collect memory ./program"),
        ];
    }
    return [
        tiles(report.facts),
        heapCard(report.table("heap")),
        ...otherTables(run, report, ["heap"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const memoryView = { title: "Heap", command: "memory", adviceLink: "See the heap", draw };
