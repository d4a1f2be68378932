/* Finds things in a scene: what is under the pointer, and the words for it. */
import { bytes, percent, pointInTime, seconds } from "tprof/format.js";
import { shortName } from "tprof/names.js";
import { callAt } from "tprof/timeline/calls.js";
import { describeEnding, endingUnder, openCalls } from "tprof/timeline/endings.js";
import { depthOf, nameOf } from "tprof/timeline/model.js";
import { GUTTER, RULER } from "tprof/timeline/scene.js";
import { windowUnder } from "tprof/timeline/windows.js";

/** @import { Arrow } from "tprof/timeline/arrows.js" */
/** @import { Call, Span, Window } from "tprof/timeline/model.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */
/** @import { Tip } from "tprof/widgets/tip.js" */

const NEAR_PIXELS = 3;
const NAMED_CALLERS = 4;
const NAMED_SHARES = 6;
const LONGEST_NAME = 400;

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

    const lane = Math.min(Math.floor((y - scene.yOf(band)) / band.lane), band.lanes - 1);
    if (x > scene.width)
        return openCalls(band).find((call) => !band.isOpen || depthOf(call) === lane + 1) ?? null;

    const marked = scene
        .markedCalls()
        .findLast(
            (call) =>
                call.location === band.row.location &&
                (!band.isOpen || Math.min(depthOf(call), band.lanes) === lane + 1) &&
                scene.xOf(call.from) - 2 <= x &&
                x <= scene.xOf(call.to) + 2,
        );
    return marked ?? callAt(scene, band.row, scene.timeAt(x), band.isOpen ? lane + 1 : null);
}

/** @param {Call} call */
function startOf({ from, to, beganEarlier }) {
    const time = pointInTime(from, Math.max((to - from) / 100, 1e-9), from || to);
    return beganEarlier ? `${time} or earlier` : time;
}

/** @param {Call} call */
function lengthOf({ from, to, slice, beganEarlier, goesOn }) {
    return (slice ? "about " : beganEarlier || goesOn ? "at least " : "") + seconds(to - from);
}

/**
 * @param {Scene} scene
 * @param {Call} call
 */
export function callInWords(scene, call) {
    const row = scene.whole.rowAt.get(call.location);
    const name = `${shortName(nameOf(call))}${call.isUnfinished ? " (unfinished)" : ""}`;
    const what = call.slice ? `Steps that show ${name}` : name;
    return `${what} on ${row?.title}, from ${startOf(call)} for ${lengthOf(call)}.`;
}

/**
 * @param {Scene} scene
 * @param {Call} call
 * @param {number} time
 * @returns {Tip["lines"]}
 */
function callLines(scene, call, time) {
    const base = scene.whole.rowAt.get(call.location);
    if (!base) return [];
    const { waits, timeline } = scene.finestRow(base);
    const cause = waits && timeline.causes[waits.values[waits.find(time)] - 1];
    const callers = call.paths.names(call.path).slice(0, -1).slice(-NAMED_CALLERS);
    const name = nameOf(call);
    /** @type {Tip["lines"]} */
    const lines = [
        ["On", base.title],
        ["From", startOf(call)],
        [call.slice ? "Shown for" : "Took", lengthOf(call)],
    ];

    if (call.slice)
        lines.push(["Reduced", `to steps of ${seconds(call.slice)}; not a single call`]);
    if (call.isUnfinished) lines.push(["Unfinished", describeEnding(base)]);
    else if (!call.slice && (call.beganEarlier || call.goesOn))
        lines.push(["Cut", "it reaches into a time whose calls are not known"]);
    if (callers.length > 0) lines.push(["Called from", callers.map(shortName).join(" › ")]);
    if (shortName(name) !== name)
        lines.push([
            "In full",
            name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name,
        ]);
    if (cause) lines.push(["Waiting", `${cause.kind}, for rank ${cause.rank ?? "n/a"}`]);
    return lines;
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
    const row = x >= GUTTER && x <= scene.width ? bandUnder(scene, y)?.row : undefined;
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
        lines.push([percent(share), shortName(name)]);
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
    if (window) return describeWindow(scene, window);

    const band = bandUnder(scene, y);
    if (band && x < GUTTER)
        return { title: band.row.title, lines: [["Click", "to nest its calls, or to fold them"]] };

    const call = callUnder(scene, x, y);
    if (band && !call && endingUnder(scene, band, x))
        return { title: band.row.title, lines: [["Ends here", describeEnding(band.row)]] };

    const summed = !call && describeSummed(scene, x, y);
    if (summed) return summed;

    const message = arrows.find((arrow) => x >= GUTTER && isNear(arrow, x, y))?.message;
    const lines = call ? callLines(scene, call, scene.timeAt(x)) : [];

    if (message) {
        const [from, to] = [message.sender, message.receiver].map(
            (at) => scene.whole.rowAt.get(at)?.processName,
        );
        const way = seconds(message.received - message.sent);
        lines.push(["Message", `${bytes(message.bytes)}, ${from} to ${to}, in ${way}`]);
    }
    return lines.length > 0 ? { title: call ? shortName(nameOf(call)) : "Message", lines } : null;
}
