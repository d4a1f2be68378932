/* The windows of a summed run, which are the times for which all rows have single events: their
 * marks on the ruler, and the way from one to the next. */
import { colour } from "tprof/theme.js";
import { GUTTER, RULER } from "tprof/timeline/scene.js";

/** @import { Window } from "tprof/timeline/model.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */

/** In pixels. A window may be far shorter than one. */
const LEAST_WIDTH = 3;
const MARK_HEIGHT = 5;
const NEAR_PIXELS = 4;

/**
 * @param {Context} context
 * @param {Scene} scene
 */
export function paintWindows(context, scene) {
    for (const window of scene.whole.windows) {
        if (window.to <= scene.span.from || window.from >= scene.span.to) continue;
        const left = Math.min(Math.max(GUTTER, scene.xOf(window.from)), scene.width - LEAST_WIDTH);
        const width = Math.max(LEAST_WIDTH, Math.min(scene.xOf(window.to), scene.width) - left);
        context.fillStyle = colour(scene.windows.includes(window) ? "window" : "strong-line");
        context.fillRect(Math.round(left), RULER - MARK_HEIGHT - 1, Math.round(width), MARK_HEIGHT);
    }
}

/**
 * The window whose mark is nearest to a point on the ruler, if any is near.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 */
export function windowUnder(scene, x, y) {
    const distance = (/** @type {Window} */ { from, to }) =>
        Math.max(scene.xOf(from) - x, x - scene.xOf(to), 0);
    if (y >= RULER || x < GUTTER || x > scene.width + NEAR_PIXELS) return undefined;
    return scene.whole.windows
        .filter((window) => distance(window) <= NEAR_PIXELS)
        .sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * The window after the middle of the view, or before it. From the whole run, that is the first or
 * the last one.
 * @param {Scene} scene
 * @param {1 | -1} direction
 */
export function neighbourWindow(scene, direction) {
    const middle = (scene.span.from + scene.span.to) / 2;
    const ordered = direction > 0 ? scene.windows : scene.windows.toReversed();
    return ordered.find(
        ({ from, to }) => scene.isWhole || (direction > 0 ? from > middle : to < middle),
    );
}

/**
 * @param {Scene} scene
 * @param {1 | -1} direction
 */
export function goToWindow(scene, direction) {
    const window = neighbourWindow(scene, direction);
    if (window) scene.zoomTo(window);
}
