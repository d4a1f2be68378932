/* Charts with two axes: stacked columns, and step curves over time. */
import { h } from "tprof/dom.js";
import { inWords, pointInTime, roundStep } from "tprof/format.js";
import { colour } from "tprof/theme.js";
import { BOTTOM, drawAxes, LEFT } from "tprof/widgets/axes.js";
import { Canvas, label } from "tprof/widgets/canvas.js";
import { legend } from "tprof/widgets/cards.js";
import { addTip } from "tprof/widgets/tip.js";

/** @import { Unit } from "tprof/format.js" */
/** @typedef {{title: string, colour: string, values: (number | null)[]}} Series */
/** @typedef {{title: string, colour: string, points: [time: number, value: number][]}} Curve */

const WIDEST_COLUMN = 56;
const LEGEND_ENTRIES = 8;

/**
 * The colour of a chart's series, which are numbered from 0.
 * @param {number} number
 */
export function seriesColour(number) {
    return `series-${(number % 6) + 1}`;
}

/**
 * Makes a series of each of some columns of a table.
 * @template {string} Key
 * @param {Record<NoInfer<Key>, number | null>[]} rows
 * @param {{key: Key, title: string, colour?: string}[]} columns
 * @returns {Series[]}
 */
export function seriesOf(rows, columns) {
    return columns.map((column, i) => ({
        title: column.title,
        colour: column.colour ?? seriesColour(i),
        values: rows.map((row) => row[column.key]),
    }));
}

/**
 * @param {Canvas} canvas
 * @param {{title: string, colour: string}[]} entries
 */
function figure(canvas, entries) {
    const hasLegend = entries.length > 1 && entries.length <= LEGEND_ENTRIES;
    return h("div", { class: "chart" }, canvas.element, hasLegend && legend(entries));
}

/**
 * @param {{across: string, labels: string[], series: Series[], unit: Unit}} chart `across` names
 *     what the labels are, such as "Rank"
 */
export function columnChart({ across, labels, series, unit }) {
    const heights = labels.map((_, i) =>
        series.reduce((sum, { values }) => sum + (values[i] ?? 0), 0),
    );
    const most = heights.reduce((a, b) => Math.max(a, b), 0);
    const titles = series.map(({ title }) => title).join(", ");

    const canvas = new Canvas(`${titles}, by ${across.toLowerCase()}`, (context, width, height) => {
        const place = drawAxes(context, { width, height, most, unit, across });
        const pitch = (width - LEFT) / labels.length;
        const thickness = pitch < 4 ? Math.ceil(pitch) : Math.min(WIDEST_COLUMN, pitch * 0.75);
        const widest = labels.reduce((a, text) => Math.max(a, text.length), 0) * 6.5 + 12;
        const every = 2 ** Math.max(0, Math.ceil(Math.log2(widest / pitch)));

        labels.forEach((text, i) => {
            const middle = LEFT + (i + 0.5) * pitch;
            let below = 0;
            for (const { values, colour: name } of series) {
                const top = place(below + (values[i] ?? 0));
                context.fillStyle = colour(name);
                context.fillRect(
                    Math.round(middle - thickness / 2),
                    top,
                    thickness,
                    place(below) - top,
                );
                below += values[i] ?? 0;
            }
            if (i % every === 0) label(context, text, middle, height - BOTTOM + 13, "center");
        });
    });
    addTip(canvas.element, ({ offsetX }) => {
        const i = Math.floor(
            ((offsetX - LEFT) / (canvas.element.clientWidth - LEFT)) * labels.length,
        );
        if (labels[i] === undefined) return null;
        return {
            title: `${across} ${labels[i]}`,
            lines: series.map(({ title, values }) => [title, inWords(values[i], unit)]),
        };
    });
    return figure(canvas, series);
}

/**
 * @param {Curve[]} curves each value holds until the next point
 * @param {Unit} unit
 */
export function stepChart(curves, unit) {
    const points = curves.flatMap((curve) => curve.points);
    const most = points.reduce((a, [, value]) => Math.max(a, value), 0);
    const end = points.reduce((a, [time]) => Math.max(a, time), 0) || 1;

    const canvas = new Canvas("A curve over time for each rank", (context, width, height) => {
        const place = drawAxes(context, { width, height, most, unit, across: "Time" });
        const xOf = (/** @type {number} */ time) => LEFT + (time / end) * (width - LEFT);
        const step = roundStep((end * 90) / width);

        for (let time = 0; xOf(time) < width - 20; time += step) {
            label(context, pointInTime(time, step, end), xOf(time), height - BOTTOM + 13, "center");
        }
        context.lineWidth = curves.length > LEGEND_ENTRIES ? 1 : 1.75;
        for (const curve of curves) {
            let level = 0;
            context.strokeStyle = colour(curve.colour);
            context.beginPath();
            for (const [time, value] of curve.points) {
                context.lineTo(xOf(time), place(level));
                context.lineTo(xOf(time), place((level = value)));
            }
            context.stroke();
        }
    });
    addTip(canvas.element, ({ offsetX }) => {
        const time = ((offsetX - LEFT) / (canvas.element.clientWidth - LEFT)) * end;
        const now = curves.map(({ title, points: own }) => ({
            title,
            value: own.findLast(([at]) => at <= time)?.[1] ?? 0,
        }));
        const highest = now.sort((a, b) => b.value - a.value).slice(0, LEGEND_ENTRIES);
        if (time < 0) return null;
        return {
            title: `At ${inWords(time, "seconds")}`,
            lines: highest.map(({ title, value }) => [title, inWords(value, unit)]),
        };
    });
    return figure(canvas, curves);
}
