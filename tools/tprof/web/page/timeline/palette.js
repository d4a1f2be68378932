/* The timeline's colours as numbers and as bytes, for what is drawn pixel by pixel. */
import { channels } from "tprof/theme.js";

/**
 * How a lane is drawn: exact calls, slices that are narrower than a few pixels, wider ones, or the
 * totals in a gap.
 * @typedef {"plain" | "smooth" | "pale" | "hatched"} Style
 */

/** Colours that share a column are stacked in this order, from the top down. Colour 0 is none. */
export const COLOURS = [
    "",
    "dim",
    "root",
    "user",
    "user-2",
    "user-3",
    "openmp",
    "sync",
    "thread",
    "gpu",
    "io",
    "mpi",
    "wait",
];
export const COLOUR_NUMBER = new Map(COLOURS.map((name, number) => [name, number]));

/** Totals are paler than calls, and have a paler diagonal line in every so many pixels. */
export const HATCH_PITCH = 7;

/**
 * A style's opacity from 0 to 255, and that on the lines of its hatching.
 * @type {Record<Style, [usual: number, onLine: number]>}
 */
export const OPACITIES = {
    plain: [255, 255],
    smooth: [255, 255],
    pale: [170, 170],
    hatched: [170, 40],
};

/**
 * The red, green, blue and opacity of each colour, in the present theme.
 * @param {number} opacity
 */
export function paletteBytes(opacity) {
    return Uint8Array.from(
        COLOURS.flatMap((name) => (name ? [...channels(name), opacity] : [0, 0, 0, 0])),
    );
}
