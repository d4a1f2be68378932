/* Reads single calls out of a row's track, with their true times wherever those are known. */
import { depthOf } from "tprof/timeline/model.js";

/** @import { Call, TimelineRow } from "tprof/timeline/model.js" */
/** @import { Scene, Selection } from "tprof/timeline/scene.js" */

/** The calls that are open at a gap are left, and entered again, within this many ticks of it. */
const GAP_TICKS = 1024;

/**
 * The call of a path around a segment, as far as the track has it.
 * @param {TimelineRow} row
 * @param {number} segment
 * @param {number} path the segment's own, or one of its callers
 * @returns {Call}
 */
export function callAround({ track, timeline, location }, segment, path) {
    const { paths } = timeline;
    const level = paths.atDepth(paths.depths[path]);
    const { from, to } = track.around(segment, (value) => level[value] === path);
    const isAt = (/** @type {number} */ time, /** @type {number} */ edge) =>
        Math.abs(time - edge) <= GAP_TICKS * timeline.tick;
    return {
        from,
        to,
        location,
        paths,
        path,
        slice: track.sliceIn({ from, to }),
        beganEarlier:
            (from > 0 && from <= timeline.from) || track.gaps.some((gap) => isAt(from, gap.to)),
        goesOn:
            (to < timeline.runLength && to >= timeline.to) ||
            track.gaps.some((gap) => isAt(to, gap.from)),
    };
}

/**
 * Returns the call that a row has at a time.
 * @param {Scene} scene
 * @param {TimelineRow} base a row of the whole run's timeline
 * @param {number} time
 * @param {number | null} depth from 1, or null for the innermost call
 * @returns {Call | null}
 */
export function callAt(scene, base, time, depth) {
    const row = scene.finestRow(base);
    const { paths } = row.timeline;
    const segment = row.track.find(time);
    const innermost = row.track.values[segment];
    const holds = (/** @type {Call} */ call) => call.from <= time && time <= call.to;
    const isInGap = row.track.gaps.some(({ from, to }) => from < time && time < to);
    const open = isInGap ? [] : (base.ending?.calls.filter(holds) ?? []);
    const last = time >= (base.ending?.since ?? Infinity) ? open.at(-1) : undefined;

    depth ??= last ? depthOf(last) : paths.depths[innermost];
    const unfinished = open.find((call) => depthOf(call) === depth);
    if (unfinished) return unfinished;

    const path = paths.atDepth(depth)[innermost];
    if (path === 0 || time < row.timeline.from || time > row.timeline.to) return null;
    return (
        row.longCalls.find((call) => call.path === path && holds(call)) ??
        callAround(row, segment, path)
    );
}

/**
 * Returns the innermost call that a selection is, if it is one.
 * @param {Scene} scene
 * @param {Selection} selection
 */
export function selectedCall(scene, { from, to, location }) {
    const base = scene.whole.rowAt.get(location ?? -1);
    if (!base) return null;
    const isIt = (/** @type {Call} */ call) => {
        const own = scene.whole.fit(call);
        return call.location === location && own.from === from && own.to === to;
    };
    const [start, end] = [Math.max(from, scene.span.from), Math.min(to, scene.span.to)];
    const time = start <= end ? (start + end) / 2 : (from + to) / 2;

    for (let depth = Math.max(base.depth, scene.finestRow(base).depth); depth > 0; depth--) {
        const call = callAt(scene, base, time, depth);
        if (call && isIt(call)) return call;
    }
    return scene.whole.firstCalls.flatMap(({ calls }) => calls.filter(isIt)).at(0) ?? null;
}

/**
 * Goes through the calls that begin in a row from a time on, or up to it and backwards.
 * @param {TimelineRow} row
 * @param {number} time
 * @param {1 | -1} direction
 * @param {Uint8Array} [wanted] marks the paths that are worth a look
 * @returns {Generator<{segment: number, path: number, from: number}, void, void>}
 */
export function* beginnings({ track, timeline }, time, direction, wanted) {
    const { values, edges } = track;
    /* Segments without length may lie at that very time. */
    let segment = track.find(time - (direction * timeline.tick) / 2);
    for (; segment >= 0 && segment < values.length; segment += direction) {
        if (wanted?.[values[segment]] === 0) continue;
        const entered = timeline.paths.entered(values[segment - 1] ?? 0, values[segment]);
        for (const path of direction > 0 ? entered : entered.reverse())
            yield { segment, path, from: edges[segment] };
    }
}

/**
 * The order of calls: by their beginning, then by row, and then the outer one first.
 * @param {{from: number, to: number, location: number}} a
 * @param {{from: number, to: number, location: number}} b
 */
export function compareCalls(a, b) {
    return a.from - b.from || a.location - b.location || b.to - a.to || 0;
}
