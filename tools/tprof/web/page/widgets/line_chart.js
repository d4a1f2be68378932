/* A chart with a line for each series, through a point for each label. */
import { inWords } from "tprof/format.js";
import { colour } from "tprof/theme.js";
import { BOTTOM, drawAxes, LEFT } from "tprof/widgets/axes.js";
import { Canvas, label } from "tprof/widgets/canvas.js";
import { withLegend } from "tprof/widgets/charts.js";
import { addTip } from "tprof/widgets/tip.js";

/** @import { Unit } from "tprof/format.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */

/**
 * @typedef {object} Line
 * @property {string} title
 * @property {string} colour
 * @property {(number | null)[]} values one for each label; null leaves a gap
 * @property {boolean} [isGuide] draws it dashed, as for an ideal
 */

/**
 * @param {Context} context
 * @param {Line} line
 * @param {([x: number, y: number] | null)[]} points
 */
function drawLine(context, line, points) {
    context.strokeStyle = context.fillStyle = colour(line.colour);
    context.lineWidth = line.isGuide ? 1.25 : 2;
    context.setLineDash(line.isGuide ? [5, 4] : []);
    context.beginPath();
    points.forEach((point, i) => {
        if (point && points[i - 1]) context.lineTo(...point);
        else if (point) context.moveTo(...point);
    });
    context.stroke();
    for (const point of points.filter((each) => each !== null)) {
        context.beginPath();
        context.arc(...point, line.isGuide ? 1.75 : 3.5, 0, 2 * Math.PI);
        context.fill();
    }
}

/**
 * @param {{across: string, labels: string[], lines: Line[], unit: Unit}} chart `across` names what
 *     the labels are
 */
export function lineChart({ across, labels, lines, unit }) {
    const all = lines.flatMap(({ values }) => values.map((value) => value ?? 0));
    const [least, most] = [Math.min(0, ...all), Math.max(0, ...all)];
    const inText = lines.map(
        ({ title, values }) => `${title}: ${values.map((each) => inWords(each, unit)).join("; ")}.`,
    );
    const description = [`${across}: ${labels.join("; ")}.`, ...inText].join(" ");

    const canvas = new Canvas(description, (context, width, height) => {
        const place = drawAxes(context, { width, height, least, most, unit, across });
        const pitch = (width - LEFT) / labels.length;
        const xOf = (/** @type {number} */ i) => LEFT + (i + 0.5) * pitch;
        const widest = Math.max(...labels.map((text) => context.measureText(text).width));
        const every = Math.ceil((widest + 12) / pitch);

        labels.forEach((text, i) => {
            if (i % every === 0) label(context, text, xOf(i), height - BOTTOM + 13, "center");
        });
        /* The first line ends up on top. */
        for (const line of [...lines].reverse()) {
            drawLine(
                context,
                line,
                line.values.map((value, i) => (value === null ? null : [xOf(i), place(value)])),
            );
        }
    });
    addTip(canvas.element, ({ offsetX }) => {
        const share = (offsetX - LEFT) / (canvas.element.clientWidth - LEFT);
        const i = Math.floor(share * labels.length);
        if (labels[i] === undefined) return null;
        return {
            title: labels[i],
            lines: lines.map(({ title, values }) => [title, inWords(values[i], unit)]),
        };
    });
    return withLegend(canvas, lines, true);
}
