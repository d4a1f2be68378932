/* The profile of a selected span. The page cannot hold one for every span, so it adds up the
 * segments that are drawn there. Where those are reduced, a server has the exact figures. In a gap
 * of a summed run, each slice counts by the part of it that is selected. */
import { button, h } from "tprof/dom.js";
import { pointInTime, seconds } from "tprof/format.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { FunctionTime } from "tprof/types/profile.js" */
/** @import { Column, Table } from "tprof/types/report.js" */
/** @import { Timeline, TimelineRow } from "tprof/timeline/model.js" */
/** @import { Scene, Selection } from "tprof/timeline/scene.js" */

/** @type {Column<keyof FunctionTime>[]} */
const COLUMNS = [
    { key: "name", title: "Function", unit: "text" },
    { key: "exclusive_s", title: "Exclusive", unit: "seconds" },
    { key: "share", title: "Share", unit: "fraction" },
    { key: "inclusive_s", title: "Inclusive", unit: "seconds" },
];

/**
 * Returns the time of each call path, for each timeline that the rows' calls or totals come from.
 * @param {Timeline} whole
 * @param {TimelineRow[]} rows
 * @param {Selection} selection
 */
function pathTimes(whole, rows, selection) {
    const summed = new Float64Array(whole.paths.parents.length);
    const times = new Map([[whole, summed]]);

    for (const { timeline, track, location } of rows) {
        const own = times.get(timeline) ?? new Float64Array(timeline.paths.parents.length);
        times.set(timeline, own);
        track.each(selection, null, (path, from, to) => (own[path] += to - from));
        whole.rowAt.get(location)?.eachSummed(selection, track, ({ shares }, { from, to }) => {
            for (const { path, share } of shares) summed[path] += share * (to - from);
        });
    }
    return times;
}

/**
 * @param {Timeline} whole
 * @param {TimelineRow[]} rows
 * @param {Selection} selection
 * @returns {FunctionTime[]}
 */
function profileOf(whole, rows, selection) {
    /** @type {Map<string, {name: string, exclusive_s: number, inclusive_s: number}>} */
    const functions = new Map();
    let total = 0;

    for (const [timeline, times] of pathTimes(whole, rows, selection)) {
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
    const slice = rows.reduce((a, row) => Math.max(a, row.track.sliceIn(selection)), 0);
    const hasGap = rows.some((row) => row.track.gapsIn(selection).length > 0);
    const needsServer = (slice > 0 || hasGap) && location === null && run.index.served;
    const exact =
        needsServer &&
        (await run.fetch("/profile", { from: `${from}`, to: `${to}` }).catch(() => null));
    const functions = exact ? exact.functions : profileOf(scene.whole, rows, selection);

    const times = [from, to].map((time) => pointInTime(time, (to - from) / 100, to)).join(" to ");
    const where = location === null ? "summed over all rows" : `on ${rows[0].title.toLowerCase()}`;
    const source = hasGap ? "the totals of the slices" : slice > 0 && `slices of ${seconds(slice)}`;
    const caveat = exact
        ? exact.notes.find((note) => note.startsWith("Rounded:"))
        : source && `Estimated from ${source}.`;
    const estimate = caveat ? ` ${caveat}` : "";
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
