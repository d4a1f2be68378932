/* The profile of a selected span. The page cannot hold one for every span, so it adds up the
 * segments that are drawn there. Where those are reduced, a server has the exact figures. */
import { button, h } from "tprof/dom.js";
import { pointInTime, seconds } from "tprof/format.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { FunctionTime } from "tprof/types/profile.js" */
/** @import { Column, Table } from "tprof/types/report.js" */
/** @import { TimelineRow } from "tprof/timeline/model.js" */
/** @import { Scene, Selection } from "tprof/timeline/scene.js" */

/** @type {Column<keyof FunctionTime>[]} */
const COLUMNS = [
    { key: "name", title: "Function", unit: "text" },
    { key: "exclusive_s", title: "Exclusive", unit: "seconds" },
    { key: "share", title: "Share", unit: "fraction" },
    { key: "inclusive_s", title: "Inclusive", unit: "seconds" },
];

/**
 * @param {TimelineRow[]} rows
 * @param {Selection} selection
 * @returns {FunctionTime[]}
 */
function profileOf(rows, selection) {
    /** @type {Map<string, {name: string, exclusive_s: number, inclusive_s: number}>} */
    const functions = new Map();
    let total = 0;

    for (const timeline of new Set(rows.map((row) => row.timeline))) {
        const times = new Float64Array(timeline.paths.parents.length);
        for (const row of rows.filter((each) => each.timeline === timeline)) {
            row.track.each(selection, null, (path, from, to) => (times[path] += to - from));
        }
        times.forEach((time, path) => {
            const names = time > timeline.tick / 2 ? timeline.paths.names(path) : [];
            for (const name of new Set(names)) {
                const sum = functions.get(name) ?? { name, exclusive_s: 0, inclusive_s: 0 };
                sum.inclusive_s += time;
                sum.exclusive_s += name === names.at(-1) ? time : 0;
                functions.set(name, sum);
            }
            total += time;
        });
    }
    return [...functions.values()]
        .map((sum) => ({ ...sum, share: sum.exclusive_s / total }))
        .sort((a, b) => b.exclusive_s - a.exclusive_s);
}

/**
 * @param {Run} run
 * @param {Scene} scene
 * @param {Selection} selection
 */
export async function selectionCard(run, scene, selection) {
    const { from, to, location } = selection;
    const rows = scene.whole.rows
        .filter((row) => location === null || row.location === location)
        .map((row) => scene.finestRow(row, selection));
    const slice = rows.reduce((a, row) => Math.max(a, row.track.slice), 0);
    const needsServer = slice > 0 && location === null && run.index.served;
    const exact =
        needsServer &&
        (await run.fetch("/profile", { from: `${from}`, to: `${to}` }).catch(() => null));
    const functions = exact ? exact.functions : profileOf(rows, selection);

    const times = [from, to].map((time) => pointInTime(time, (to - from) / 100, to)).join(" to ");
    const where = location === null ? "summed over all rows" : `on ${rows[0].title.toLowerCase()}`;
    const estimate = slice > 0 && !exact ? ` Estimated from slices of ${seconds(slice)}.` : "";
    /** @type {Table<FunctionTime>} */
    const table = {
        command: "summary",
        key: "selection",
        title: `Profile of the selected ${seconds(to - from)}`,
        columns: COLUMNS,
        rows: functions,
        total: functions.length,
        in_text: true,
        if_empty: "No call was recorded in this span.",
    };
    const card = tableCard(run, table, { hint: `From ${times}, ${where}.${estimate}` });
    const tools = [
        button("Zoom to it", () => scene.zoomTo(selection)),
        button("Clear", () => scene.select(null)),
    ];
    card?.querySelector(".card-head")?.append(h("div", { class: "choice" }, tools));
    return card;
}
