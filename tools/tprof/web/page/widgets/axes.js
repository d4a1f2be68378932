/* The frame of a chart: its value axis, and the title of the other one. */
import { inWords, roundStep } from "tprof/format.js";
import { colour } from "tprof/theme.js";
import { label } from "tprof/widgets/canvas.js";

/** @import { Unit } from "tprof/format.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */

/** The margins around what a chart draws, in pixels. */
export const LEFT = 62;
export const TOP = 10;
export const BOTTOM = 40;

/**
 * Draws the value axis, and returns a function that gives the y of a value.
 * @param {Context} context
 * @param {{width: number, height: number, least?: number, most: number, unit: Unit, across: string}}
 *     chart `least` is 0 or below
 */
export function drawAxes(context, { width, height, least = 0, most, unit, across }) {
    const span = most - least || 1;
    const step = roundStep(span / 4, unit);
    const [first, last] = [Math.floor(least / step), Math.ceil((least + span) / step)];
    const base = height - (across ? BOTTOM : BOTTOM / 2);
    const place = (/** @type {number} */ value) =>
        base - ((value / step - first) / (last - first)) * (base - TOP);

    for (let mark = first; mark <= last; mark++) {
        const text = inWords(mark * step, unit).replace(/(\.\d*?)0+(?=\D|$)/, "$1");
        context.fillStyle = colour("line");
        context.fillRect(LEFT, Math.round(place(mark * step)), width - LEFT, 1);
        label(context, text.replace(/\.(?!\d)/, ""), LEFT - 8, place(mark * step), "right");
    }
    label(context, across, (LEFT + width) / 2, height - 7, "center");
    return place;
}
