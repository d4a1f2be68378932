/* Draws the lines that lead from row to row: the messages and the critical path. */
import { colour } from "tprof/theme.js";
import { GUTTER, RULER } from "tprof/timeline/scene.js";

/** @import { Message } from "tprof/timeline/model.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */
/** @typedef {{message: Message, x: number, y: number, toX: number, toY: number}} Arrow */
/** @typedef {{drawn: Arrow[], inView: number}} Arrows */

/** More arrows than this, or lines over a greater share of the pixels, would hide the calls. */
const MOST_ARROWS = 100;
const MOST_INK = 0.02;
const HEAD = 6;

/**
 * Returns the y of the middle of the lane that holds a row's innermost call at a time.
 * @param {Scene} scene
 * @param {number} location
 * @param {number} time
 */
function yAt(scene, location, time) {
    const band = scene.bandAt.get(location);
    if (!band) return NaN;
    const { track, timeline } = scene.finestRow(band.row);
    const depthAt = (/** @type {number} */ when) =>
        timeline.paths.depths[track.values[track.find(when)]];
    const depth = band.isOpen ? Math.max(1, depthAt(time), depthAt(time - timeline.tick / 2)) : 1;
    return scene.yOf(band) + (depth - 0.5) * band.lane;
}

/**
 * @param {Scene} scene
 * @param {Message} message
 */
function isInView(scene, { sender, sent, receiver, received }) {
    const [from, to] = [scene.bandAt.get(sender), scene.bandAt.get(receiver)];
    if (!from || !to || received < scene.span.from || sent > scene.span.to) return false;
    return [from, to].some(
        (band) => scene.yOf(band) + band.height > RULER && scene.yOf(band) < RULER + scene.room,
    );
}

/**
 * An arrow that is all head would be a mere speck on the calls.
 * @param {Scene} scene
 * @param {Message} message
 */
function hasShaft(scene, { sender, sent, receiver, received }) {
    const [from, to] = [scene.bandAt.get(sender), scene.bandAt.get(receiver)];
    const down = (from?.top ?? 0) - (to?.top ?? 0);
    return Math.hypot((received - sent) / scene.secondsPerPixel, down) > 2 * HEAD;
}

/**
 * @param {Context} context
 * @param {Arrow} arrow
 */
function paintArrow(context, { x, y, toX, toY }) {
    const angle = Math.atan2(toY - y, toX - x);
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(toX, toY);
    context.stroke();
    context.beginPath();
    context.moveTo(toX, toY);
    for (const side of [-0.4, 0.4]) {
        context.lineTo(toX - HEAD * Math.cos(angle + side), toY - HEAD * Math.sin(angle + side));
    }
    context.fill();
}

/**
 * @param {Context} context
 * @param {Scene} scene
 * @returns {Arrows}
 */
export function paintMessages(context, scene) {
    /* The messages come in random order, so the first ones are a fair sample, which also stays the
     * same from frame to frame. */
    const inView = scene.bestTimeline.messages.filter((message) => isInView(scene, message));
    const arrows = inView
        .slice(0, MOST_ARROWS)
        .filter((message) => hasShaft(scene, message))
        .map((message) => ({
            message,
            x: scene.xOf(message.sent),
            y: yAt(scene, message.sender, message.sent),
            toX: scene.xOf(message.received),
            toY: yAt(scene, message.receiver, message.received),
        }));
    const [across, down] = [scene.width - GUTTER, Math.min(scene.height, scene.room)];
    let ink = MOST_INK * across * down;
    const drawn = arrows.filter(({ x, y, toX, toY }, i) => {
        ink -= Math.hypot(Math.min(Math.abs(toX - x), across), Math.min(Math.abs(toY - y), down));
        return ink >= 0 || i === 0;
    });
    context.strokeStyle = context.fillStyle = colour("arrow");
    context.lineWidth = 1;
    context.globalAlpha = drawn.length < inView.length ? 0.45 : 0.8;
    for (const arrow of drawn) paintArrow(context, arrow);
    context.globalAlpha = 1;
    return { drawn, inView: inView.length };
}

/**
 * @param {Context} context
 * @param {Scene} scene
 */
export function paintCriticalPath(context, scene) {
    const line = new Path2D();
    const path = scene.bestTimeline.criticalPath;
    let [steps, reached, until] = [0, -Infinity, -Infinity];
    let isBroken = false;

    path?.each(scene.span, null, (value, from, to) => {
        const band = scene.bandAt.get(value - 1);
        const [left, right] = [scene.xOf(from), scene.xOf(to)];
        /* In a summed run the path also leaves out the calls whose waits are not known. */
        isBroken ||=
            left - scene.xOf(until) > 2 || path.gapsIn({ from: until, to: from }).length > 0;
        until = to;
        if (!band || right - reached < 2) return;
        const y = scene.yOf(band) + (band.isOpen ? 1 : Math.min(band.lane / 2, 3));
        if (isBroken) line.moveTo(left, y);
        else line.lineTo(left, y);
        isBroken = false;
        line.lineTo((reached = right), y);
        steps++;
    });
    const width = steps > 100 ? 1 : 2.5;
    context.lineJoin = "round";
    for (const [name, extra] of /** @type {const} */ ([
        ["surface", 2],
        ["text", 0],
    ])) {
        context.strokeStyle = colour(name);
        context.lineWidth = width + (steps > 100 ? 0 : extra);
        context.stroke(line);
    }
}
