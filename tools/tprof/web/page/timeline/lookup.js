/* Finds things in a scene: what is under the pointer, and what a search leads to. */
import { bytes, percent, pointInTime, seconds } from "tprof/format.js";
import { GUTTER, RULER } from "tprof/timeline/scene.js";
import { windowUnder } from "tprof/timeline/windows.js";

/** @import { Arrow } from "tprof/timeline/arrows.js" */
/** @import { Span, Window } from "tprof/timeline/model.js" */
/** @import { Scene, Selection } from "tprof/timeline/scene.js" */
/** @import { Tip } from "tprof/widgets/tip.js" */

const NEAR_PIXELS = 3;
const NAMED_CALLERS = 4;
const NAMED_SHARES = 6;

/**
 * @param {Scene} scene
 * @param {number} y
 */
export function bandUnder(scene, y) {
    return y < RULER ? undefined : scene.visibleBands().findLast((band) => scene.yOf(band) <= y);
}

/**
 * Returns the call under a point, from its beginning to its end.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 */
export function callUnder(scene, x, y) {
    const band = bandUnder(scene, y);
    if (!band || x < GUTTER) return null;

    const row = scene.finestRow(band.row);
    const { paths } = row.timeline;
    const segment = row.track.find(scene.timeAt(x));
    const innermost = row.track.values[segment];
    const lane = Math.floor((y - scene.yOf(band)) / band.lane);
    const level = paths.atDepth(band.isOpen ? lane + 1 : paths.depths[innermost]);
    const path = level[innermost];
    if (path === 0) return null;

    const span = row.track.around(segment, (value) => level[value] === path);
    /* The server's finer timeline covers only a part of the run, and the call may go on past it,
     * or in a gap. */
    const whole = band.row.timeline;
    const isCut =
        row.track.gaps.some((gap) => gap.to === span.from || gap.from === span.to) ||
        (span.from <= row.timeline.from && span.from > whole.from) ||
        (span.to >= row.timeline.to && span.to < whole.to);
    return { ...span, row, path, isCut, location: row.location };
}

/**
 * @param {Arrow} arrow
 * @param {number} x
 * @param {number} y
 */
function isNear(arrow, x, y) {
    const [across, down] = [arrow.toX - arrow.x, arrow.toY - arrow.y];
    const along = ((x - arrow.x) * across + (y - arrow.y) * down) / (across ** 2 + down ** 2);
    const distance = Math.hypot(arrow.x + along * across - x, arrow.y + along * down - y);
    return along >= 0 && along <= 1 && distance <= NEAR_PIXELS;
}

/**
 * Describes the slice of totals under a point, if that lies in a gap.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 * @returns {Tip | null}
 */
function describeSummed(scene, x, y) {
    const row = x >= GUTTER ? bandUnder(scene, y)?.row : undefined;
    const time = scene.timeAt(x);
    const holds = (/** @type {Span} */ { from, to }) => from <= time && time <= to;
    const slice = row?.slices.find(holds);
    if (!row || !slice || !scene.finestRow(row).track.gaps.some(holds)) return null;

    /** @type {Map<string, number>} */
    const shares = new Map();
    for (const { path, share } of slice.shares) {
        const { name } = row.timeline.paths.functions[path];
        shares.set(name, (shares.get(name) ?? 0) + share);
    }
    const length = slice.to - slice.from;
    /** @type {Tip["lines"]} */
    const lines = [
        ["On", row.title],
        ["Slice", `${seconds(length)} from ${pointInTime(slice.from, length / 100, slice.to)}`],
    ];
    for (const [name, share] of [...shares].sort((a, b) => b[1] - a[1]).slice(0, NAMED_SHARES))
        lines.push([percent(share), name]);
    return { title: "Totals of a slice, not single calls", lines };
}

/**
 * @param {Scene} scene
 * @param {Window} window
 * @returns {Tip}
 */
function describeWindow(scene, window) {
    const { from, to } = window;
    const { windows } = scene.whole;
    return {
        title: `Window ${windows.indexOf(window) + 1} of ${windows.length}, with single events`,
        lines: [
            ["From", pointInTime(from, (to - from) / 100, to)],
            ["For", seconds(to - from)],
            scene.windows.includes(window)
                ? ["Click", "to zoom to it"]
                : ["Left out", "of this file; tprof serve shows it"],
        ],
    };
}

/**
 * @param {Scene} scene
 * @param {Arrow[]} arrows
 * @param {number} x
 * @param {number} y
 * @returns {Tip | null}
 */
export function describePoint(scene, arrows, x, y) {
    const window = windowUnder(scene, x, y);
    const summed = window ? describeWindow(scene, window) : describeSummed(scene, x, y);
    if (summed) return summed;

    const call = callUnder(scene, x, y);
    const message = arrows.find((arrow) => x >= GUTTER && isNear(arrow, x, y))?.message;
    /** @type {Tip["lines"]} */
    const lines = [];

    if (call) {
        const { row, from, to } = call;
        const callers = row.timeline.paths.names(call.path).slice(0, -1);
        const isReduced = row.track.sliceIn(call) > 0;
        const about = call.isCut ? "at least " : isReduced ? "about " : "";
        const cause =
            row.waits && row.timeline.causes[row.waits.values[row.waits.find(scene.timeAt(x))] - 1];
        lines.push(["On", row.title], ["From", pointInTime(from, (to - from) / 100)]);
        lines.push([isReduced ? "Shown for" : "Took", about + seconds(to - from)]);
        if (callers.length > 0)
            lines.push(["Called from", callers.slice(-NAMED_CALLERS).join(" › ")]);
        if (cause) lines.push(["Waiting", `${cause.kind}, for rank ${cause.rank ?? "n/a"}`]);
    }
    if (message) {
        const [from, to] = [message.sender, message.receiver].map(
            (at) => scene.whole.rowAt.get(at)?.processName,
        );
        const way = seconds(message.received - message.sent);
        lines.push(["Message", `${bytes(message.bytes)}, ${from} to ${to}, in ${way}`]);
    }
    const title = call ? call.row.timeline.paths.functions[call.path].name : "Message";
    const band = x < GUTTER ? bandUnder(scene, y) : undefined;
    if (band)
        return { title: band.row.title, lines: [["Click", "to nest its calls, or to fold them"]] };
    return lines.length > 0 ? { title, lines } : null;
}

/**
 * The first call that the search finds after the selection, by time and then by row.
 * @param {Scene} scene
 * @param {Selection | null} after
 * @returns {Selection | null}
 */
export function nextMatch(scene, after = scene.selection) {
    const { within } = scene.search(scene.whole.paths);
    const [start, startRow] = [after?.from ?? -1, after?.location ?? -1];
    /** @type {Selection | null} */
    let best = null;

    for (const { track, location } of scene.whole.rows) {
        const { values, edges } = track;
        for (
            let i = track.find(start);
            i < values.length && edges[i] < (best?.from ?? Infinity);
            i++
        ) {
            const begins = within[values[i]] && (i === 0 || !within[values[i - 1]]);
            if (begins && (edges[i] > start || (edges[i] === start && location > startRow))) {
                best = { ...track.around(i, (path) => within[path] === 1), location };
            }
        }
    }
    return best ?? (after && nextMatch(scene, null));
}
