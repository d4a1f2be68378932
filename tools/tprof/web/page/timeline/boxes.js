/* Draws single calls, and the names in them. */
import { shortName } from "tprof/names.js";
import { colour } from "tprof/theme.js";
import { depthOf, nameOf } from "tprof/timeline/model.js";
import { clamp, GUTTER, TEXT_HEIGHT } from "tprof/timeline/scene.js";

/** @import { Call } from "tprof/timeline/model.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */
/** @typedef {{x: number, y: number, width: number, height: number, name: string, isDim: boolean}} Box */

/** In pixels: the width that a name needs, and the least that a call is drawn with. */
const NAMED_WIDTH = 30;
const LEAST_WIDTH = 2;

/** @type {Map<string, string[]>} */
const forms = new Map();

/**
 * A name with its class, and then the method alone.
 * @param {string} name
 */
function formsOf(name) {
    const known = forms.get(name);
    if (known) return known;
    const short = shortName(name);
    const own = [short, short.replace(/^\w+::/, "")];
    forms.set(name, own);
    return own;
}

/**
 * @param {Context} context
 * @param {Box} box
 * @param {string} remark follows the name if there is room
 */
export function paintName(context, { x, y, width, height, name, isDim }, remark = "") {
    if (width < NAMED_WIDTH || height < TEXT_HEIGHT) return;
    const [short, method] = formsOf(name);
    const room = width - 8;
    const fits = (/** @type {string} */ text) =>
        text.length * 3 < room && context.measureText(text).width <= room;
    const cut = () => {
        const start = method.slice(0, Math.floor(width / 4));
        const letters = Math.floor((start.length * room) / context.measureText(start).width);
        return `${start.slice(0, Math.max(1, letters - 2))}…`;
    };
    context.textAlign = "left";
    context.fillStyle = colour(isDim ? "muted" : "on-colour");
    const text = [short + remark, short, method].find(fits) ?? cut();
    context.fillText(text, x + 4, y + height / 2 + 0.5, width - 6);
}

/**
 * Draws a call over its row, and returns its box.
 * @param {Context} context
 * @param {Scene} scene
 * @param {Call} call
 * @param {[left: number, right: number]} sides
 * @returns {Box | null}
 */
export function fillCall(context, scene, call, [left, right]) {
    const band = scene.bandAt.get(call.location);
    if (!band) return null;
    const lane = Math.min(depthOf(call), band.lanes) - 1;
    const isDim =
        scene.query !== "" && !scene.search(call.paths)[band.isOpen ? "own" : "within"][call.path];
    const box = {
        x: left,
        y: scene.yOf(band) + lane * band.lane,
        width: Math.max(LEAST_WIDTH, right - left),
        height: band.lane - Number(band.isOpen),
        name: nameOf(call),
        isDim,
    };
    context.fillStyle = colour(isDim ? "dim" : call.paths.functions[call.path].colour);
    context.fillRect(box.x, box.y, box.width, box.height);
    return box;
}

/**
 * The left and the right side of a span, as far as it is in view.
 * @param {Scene} scene
 * @param {{from: number, to: number}} span
 * @returns {[left: number, right: number]}
 */
export function sidesOf(scene, { from, to }) {
    return [
        clamp(scene.xOf(from), GUTTER, scene.width - LEAST_WIDTH),
        clamp(scene.xOf(to), GUTTER, scene.width),
    ];
}

/**
 * @param {Context} context
 * @param {Scene} scene
 * @param {Call} call
 */
export function paintCall(context, scene, call) {
    const box = fillCall(context, scene, call, sidesOf(scene, call));
    if (box) paintName(context, box);
}
