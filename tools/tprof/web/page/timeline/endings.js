/* The end of a run that died or is still going: a mark where each row stops, the calls that are open
 * there, and a column that names them at any zoom, since they may be far shorter than a pixel. */
import { pointInTime } from "tprof/format.js";
import { colour } from "tprof/theme.js";
import { fillCall, paintName, sidesOf } from "tprof/timeline/boxes.js";
import { RULER, TEXT_HEIGHT } from "tprof/timeline/scene.js";
import { label } from "tprof/widgets/canvas.js";

/** @import { EndingJson, Timeline, TimelineRow } from "tprof/timeline/model.js" */
/** @import { Band, Scene } from "tprof/timeline/scene.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */

/** @type {Record<EndingJson["reason"], {event: string, mark: string, colour: string}>} */
const REASONS = {
    died: { event: "the process died", mark: "Died here", colour: "died" },
    running: { event: "the process was still running", mark: "Still running", colour: "accent" },
    stopped: { event: "recording stopped", mark: "Recording stopped", colour: "muted" },
    unknown: { event: "the process was last seen", mark: "Last seen", colour: "muted" },
    cut: { event: "its damaged file ends", mark: "File ends", colour: "muted" },
};
/** In pixels. */
const MARK_WIDTH = 4;
const COLUMN_GAP = 12;

/** @param {TimelineRow} row */
export function describeEnding({ ending }) {
    if (!ending) return "";
    return `${REASONS[ending.reason].event} at ${pointInTime(ending.time, ending.time / 1000 || 1)}`;
}

/** @param {Timeline} whole */
export function endingLegend(whole) {
    const reasons = new Set(whole.rows.flatMap(({ ending }) => ending?.reason ?? []));
    return [...reasons].map((reason) => ({
        title: REASONS[reason].mark,
        colour: REASONS[reason].colour,
    }));
}

/**
 * Whether a point lies on the mark of a row's ending, or beyond it.
 * @param {Scene} scene
 * @param {Band} band
 * @param {number} x
 */
export function endingUnder(scene, { row: { ending } }, x) {
    return ending !== undefined && x >= Math.min(scene.xOf(ending.time), scene.width) - MARK_WIDTH;
}

/**
 * The open calls that a band has lanes for.
 * @param {Band} band
 */
export function openCalls({ row, isOpen }) {
    return row.ending?.calls.slice(isOpen ? 0 : -1) ?? [];
}

/**
 * Draws a row's open calls with their own times, which its slices may not have.
 * @param {Context} context
 * @param {Scene} scene
 * @param {Band} band
 */
export function paintUnfinished(context, scene, band) {
    const { ending, track } = band.row;
    /* The totals in a gap must stay in sight. */
    const stretch = ending && track.stretches.findLast(({ from }) => from <= ending.time);
    if (!stretch) return;
    for (const call of openCalls(band)) {
        const from = Math.max(stretch.from, band.isOpen ? call.from : ending.since);
        if (from > scene.span.to || call.to < scene.span.from) continue;
        const box = fillCall(context, scene, call, sidesOf(scene, { from, to: call.to }));
        if (box) paintName(context, box, " (unfinished)");
    }
}

/**
 * @param {Context} context
 * @param {Scene} scene
 * @param {Band[]} bands
 */
export function paintEndings(context, scene, bands) {
    if (scene.endingsWidth === 0) return;
    const [left, right] = [scene.width + COLUMN_GAP, scene.width + scene.endingsWidth];

    label(context, "Unfinished at the end", left, 12, "left");
    context.save();
    context.beginPath();
    context.rect(0, RULER, right, scene.room);
    context.clip();
    for (const band of bands) {
        const { ending } = band.row;
        if (!ending) continue;
        const y = scene.yOf(band);
        for (const call of openCalls(band)) {
            const box = fillCall(context, scene, call, [left, right]);
            if (box) paintName(context, box);
        }
        if (ending.calls.length === 0 && band.lane >= TEXT_HEIGHT)
            label(context, "no open call", left + 4, y + band.lane / 2, "left");
        context.fillStyle = colour(REASONS[ending.reason].colour);
        if (ending.time >= scene.span.from && ending.time <= scene.span.to + scene.secondsPerPixel)
            context.fillRect(Math.round(scene.xOf(ending.time)), y, MARK_WIDTH, band.height);
    }
    context.restore();
}
