/* The profile of a span. The page cannot hold one for every span, so it adds up the segments that
 * lie there, by the rules of tprof summary. Where those are reduced, a server has the exact figures.
 * In a gap of a summed run, each slice counts by the part of it that is selected. */
import { plural, seconds, sentenceOf } from "tprof/format.js";
import { Timeline } from "tprof/timeline/model.js";

/** @import { Run } from "tprof/data.js" */
/** @import { FunctionTime } from "tprof/types/profile.js" */
/** @import { TimelineRow } from "tprof/timeline/model.js" */
/** @import { Scene, Selection } from "tprof/timeline/scene.js" */

/**
 * @typedef {object} Profile
 * @property {FunctionTime[] | null} functions null if the page cannot tell
 * @property {string[]} remarks on how it came about
 * @property {string} [failure] why the server gave none
 */

/** A span with fewer slices than this gets no estimate. */
const FEWEST_SLICES = 10;
const DEVICE_REMARK = "Shares are of the threads' time, to which that of devices does not count.";

/**
 * Returns the time of each call path, for each timeline that the rows' calls or totals come from.
 * @param {Timeline} whole
 * @param {TimelineRow[]} rows
 * @param {Selection} selection
 */
function pathTimes(whole, rows, selection) {
    const summed = new Float64Array(whole.paths.parents.length);
    const times = new Map([[whole, summed]]);
    const totals = { threads: 0, devices: 0 };

    for (const { timeline, track, location, isDevice } of rows) {
        const own = times.get(timeline) ?? new Float64Array(timeline.paths.parents.length);
        /** @type {(list: Float64Array, path: number, time: number) => void} */
        const add = (list, path, time) => {
            list[path] += time;
            totals[isDevice ? "devices" : "threads"] += time;
        };
        times.set(timeline, own);
        track.each(selection, null, (path, from, to) => add(own, path, to - from));
        whole.rowAt.get(location)?.eachSummed(selection, track, ({ shares }, from, to) => {
            for (const { path, share } of shares) add(summed, path, share * (to - from));
        });
    }
    return { times, totals };
}

/**
 * @param {Timeline} whole
 * @param {TimelineRow[]} rows
 * @param {Selection} selection
 * @returns {FunctionTime[]}
 */
function addUp(whole, rows, selection) {
    /** @type {Map<string, {name: string, exclusive_s: number, inclusive_s: number}>} */
    const functions = new Map();
    const { times, totals } = pathTimes(whole, rows, selection);
    const total = totals.threads || (selection.location === null ? 0 : totals.devices);

    for (const [timeline, ofPaths] of times) {
        ofPaths.forEach((time, path) => {
            const names = time > timeline.tick / 2 ? timeline.paths.names(path) : [];
            for (const name of new Set(names)) {
                const sum = functions.get(name) ?? { name, exclusive_s: 0, inclusive_s: 0 };
                sum.inclusive_s += time;
                sum.exclusive_s += name === names.at(-1) ? time : 0;
                functions.set(name, sum);
            }
        });
    }
    return [...functions.values()]
        .map((sum) => ({ ...sum, share: total > 0 ? sum.exclusive_s / total : null }))
        .sort((a, b) => b.exclusive_s - a.exclusive_s);
}

/**
 * @param {Run} run
 * @param {Timeline} whole
 * @param {TimelineRow[]} rows
 * @param {Selection} selection
 * @returns {Profile & {isExact: boolean}}
 */
function fromRows(run, whole, rows, selection) {
    const slice = rows.reduce((a, row) => Math.max(a, row.track.sliceIn(selection)), 0);
    const hasGap = rows.some((row) => row.track.gapsIn(selection).length > 0);
    const hidden = selection.location === null ? whole.hiddenRows : 0;

    if (!hasGap && selection.to - selection.from < FEWEST_SLICES * slice) {
        const remedy = run.index.served ? "" : " tprof serve gives its profile.";
        const remark = `This is too short for an estimate from steps of ${seconds(slice)}.${remedy}`;
        return { functions: null, remarks: [remark], isExact: false };
    }
    const source = hasGap ? "the totals of the slices" : slice > 0 && `steps of ${seconds(slice)}`;
    const remarks = [
        ...(source ? [`Estimated from ${source}.`] : []),
        ...(hidden > 0 ? [`It lacks the ${plural(hidden, "thread")} without a row.`] : []),
    ];
    return { functions: addUp(whole, rows, selection), remarks, isExact: remarks.length === 0 };
}

/**
 * @param {Run} run
 * @param {Timeline} whole
 * @param {Selection} selection
 * @returns {Promise<Profile>}
 */
async function fromServer(run, whole, selection) {
    const span = { from: String(selection.from), to: String(selection.to) };
    if (selection.location === null) {
        const { functions, notes } = await run.fetch("/profile", span);
        return { functions, remarks: notes.filter((note) => note.startsWith("Rounded:")) };
    }
    const location = String(selection.location);
    const json = await run.fetch("/timeline", { ...span, first: location, last: location });
    return fromRows(run, whole, new Timeline(json).rows, selection);
}

/**
 * @param {Run} run
 * @param {Scene} scene
 * @param {Selection} selection
 * @returns {Promise<Profile>}
 */
export async function profileOf(run, scene, selection) {
    const { whole } = scene;
    const rows = whole.rows
        .filter((row) => selection.location === null || row.location === selection.location)
        .map((row) => scene.finestRow(row, selection));
    const own = fromRows(run, whole, rows, selection);
    /** @type {Profile} */
    const profile =
        own.isExact || !run.index.served
            ? own
            : await fromServer(run, whole, selection).catch((/** @type {unknown} */ error) => ({
                  ...own,
                  failure: sentenceOf(error),
              }));

    if (selection.location === null && rows.some((row) => row.isDevice))
        profile.remarks.push(DEVICE_REMARK);
    return profile;
}
