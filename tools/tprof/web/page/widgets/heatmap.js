/* The heat map of how much each rank sends to each other rank. */
import { saveSettings, setting } from "tprof/address.js";
import { choice, fill, h } from "tprof/dom.js";
import { bytes, count, plural } from "tprof/format.js";
import { channels, colour } from "tprof/theme.js";
import { Canvas, label } from "tprof/widgets/canvas.js";
import { card } from "tprof/widgets/cards.js";
import { addTip } from "tprof/widgets/tip.js";

/** @import { Matrix, Table } from "tprof/types/report.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */

const LEFT = 52;
const TOP = 36;

/**
 * @param {number} heat from 0 to 1
 */
function heatColour(heat) {
    const [cold, hot] = [channels("cold"), channels("hot")];
    return `rgb(${cold.map((value, i) => Math.round(value + heat * (hot[i] - value))).join()})`;
}

/**
 * @param {Context} context
 * @param {Matrix} matrix
 * @param {number} cell
 */
function drawAxes(context, { size, block }, cell) {
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(32 / cell)));
    for (let i = 0; i < size; i += every) {
        label(context, String(i * block), LEFT + (i + 0.5) * cell, TOP - 9, "center");
        label(context, String(i * block), LEFT - 6, TOP + (i + 0.5) * cell, "right");
    }
    label(context, "Receiver", LEFT + (size * cell) / 2, 8, "center");
    context.rotate(-Math.PI / 2);
    label(context, "Sender", -TOP - (size * cell) / 2, 8, "center");
}

/**
 * @param {Matrix} matrix
 * @param {"bytes" | "messages"} measure
 */
function drawMatrix(matrix, measure) {
    const { size, block, ranks } = matrix;
    const most = matrix[measure].reduce((a, b) => Math.max(a, b), 0);
    const cellOf = (/** @type {number} */ width) => (width - LEFT) / size;
    const name = (/** @type {number} */ i) =>
        block === 1 ? `rank ${i}` : `ranks ${i * block}–${Math.min(ranks, (i + 1) * block) - 1}`;

    const canvas = new Canvas(`Heat map of ${measure} between ranks`, (context, width) => {
        const cell = cellOf(width);
        const edge = (/** @type {number} */ i) => Math.round(i * cell);
        const gap = cell > 8 ? 1 : 0;
        matrix[measure].forEach((value, i) => {
            const [x, y] = [i % size, Math.floor(i / size)];
            const [across, down] = [edge(x + 1) - edge(x) - gap, edge(y + 1) - edge(y) - gap];
            context.fillStyle =
                matrix.messages[i] > 0 ? heatColour(value / (most || 1)) : colour("well");
            context.fillRect(LEFT + edge(x), TOP + edge(y), across, down);
        });
        drawAxes(context, matrix, cell);
    });
    addTip(canvas.element, ({ offsetX, offsetY }) => {
        const cell = cellOf(canvas.element.clientWidth);
        const [x, y] = [Math.floor((offsetX - LEFT) / cell), Math.floor((offsetY - TOP) / cell)];
        if (Math.min(x, y) < 0 || Math.max(x, y) >= size) return null;
        return {
            title: `From ${name(y)} to ${name(x)}`,
            lines: [
                ["Messages", count(matrix.messages[y * size + x])],
                ["Bytes", bytes(matrix.bytes[y * size + x])],
            ],
        };
    });
    const top = measure === "bytes" ? bytes(most) : plural(most, "message");
    return [canvas.element, h("p", { class: "scale hint" }, "0", h("i"), top)];
}

/** @param {Table<unknown>} table */
export function heatmapCard(table) {
    const { matrix } = table;
    if (!matrix) throw new Error(`The table "${table.key}" has no matrix.`);
    if (table.rows.length === 0) return null;

    const key = `${table.key}.by`;
    const body = h("div", { class: "heatmap" });
    const measure = () => (setting(key) === "messages" ? "messages" : "bytes");
    const tools = choice(
        "Measure",
        [
            ["bytes", "Bytes"],
            ["messages", "Messages"],
        ],
        measure(),
        (value) => {
            saveSettings({ [key]: value });
            fill(body, drawMatrix(matrix, measure()));
        },
    );
    const hint =
        matrix.block > 1 ? `A cell sums ${matrix.block} by ${matrix.block} ranks.` : undefined;
    fill(body, drawMatrix(matrix, measure()));
    return card(table.title ?? "", { tools, hint, id: `${table.key}-map` }, body);
}
