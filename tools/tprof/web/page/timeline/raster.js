/* Turns tracks into pixels, at a cost that does not depend on how many calls a pixel holds.
 * A column of pixels that several colours share shows them stacked, each by its share of the time;
 * blending would make colours that the legend does not have. Only a lane that is too low for a stack
 * is blended, since its rounding would make patterns that are not in the run. */
import { channels } from "tprof/theme.js";

/** @typedef {"plain" | "smooth" | "pale" | "hatched"} Style of calls, narrow slices, wide ones, totals */

/** Colours that share a column are stacked in this order, from the top down. Colour 0 is none. */
const COLOURS = [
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

/** Steps of the golden ratio spread the rounding of shares evenly over columns and rows. */
const DITHER = 0.6180339887;
/** Totals are paler than calls, and have a paler diagonal line in every so many pixels. */
const HATCH_PITCH = 7;
const SOLID = new Set(["plain", "smooth"]);
const [TOTALS_ALPHA, HATCH_ALPHA] = [170, 40];
/** From this height on, totals get level edges. In a lower lane, that would hide small shares. */
const LEVEL_HEIGHT = 16;
export const LEAST_STACK = 5;
/** In a blended lane of narrow slices, a column has this much of its own colour. The rest is from
 * its neighbours, since the slices would beat against the steps of the program. */
const SHARPNESS = 0.2;

export class Raster {
    /**
     * @param {number} width in the device's pixels, as is all else here
     * @param {number} height
     */
    constructor(width, height) {
        this.image = new ImageData(width, height);
        this.pixels = new Uint32Array(this.image.data.buffer);
        /** For each column of the lane that is being filled, each colour's share. */
        this.shares = new Float32Array((width + 1) * COLOURS.length);
        /** For each column, a bit for each colour that has a share. */
        this.present = new Uint16Array(width + 1);
        /** For each column of a blended lane, its red, green, blue and cover. */
        this.mixed = new Float32Array(4 * width);
        /** The colours of calls, then those of totals, and then those of their hatching. */
        this.palette = new Uint32Array(3 * COLOURS.length);
        this.bytes = new Uint8Array(this.palette.buffer);
        this.isEmpty = true;
    }

    clear() {
        const { bytes } = this;
        [255, TOTALS_ALPHA, HATCH_ALPHA].forEach((alpha, set) =>
            COLOURS.forEach(
                (name, i) =>
                    name && bytes.set([...channels(name), alpha], 4 * (set * COLOURS.length + i)),
            ),
        );
        this.pixels.fill(0);
    }

    /**
     * @param {number} colour
     * @param {number} left
     * @param {number} right
     * @param {number} share of the lane's height
     */
    add(colour, left, right, share = 1) {
        const { shares, present } = this;
        const end = Math.min(right, present.length - 1);
        this.isEmpty = false;
        for (let x = Math.floor(left); x < end; x++) {
            shares[x * COLOURS.length + colour] +=
                share * (Math.min(end, x + 1) - Math.max(left, x));
            present[x] |= 1 << colour;
        }
    }

    /**
     * Paints what was added, and starts a new lane.
     * @param {number} top
     * @param {number} height
     * @param {Style} style
     */
    paint(top, height, style) {
        if (height >= LEAST_STACK) {
            this.stack(top, height, style);
        } else if (!this.isEmpty) {
            this.mix(SOLID.has(style) ? 1 : TOTALS_ALPHA / 255);
            if (style === "smooth") this.smooth();
            for (let y = Math.max(top, 0); y < Math.min(top + height, this.image.height); y++)
                this.blend(y);
        }
        this.isEmpty = true;
    }

    /** @param {number} opacity */
    mix(opacity) {
        const { shares, present, mixed, bytes } = this;
        mixed.fill(0);
        for (let x = 0, at = 0; at < mixed.length; x++, at += 4) {
            for (let colours = present[x]; colours !== 0;) {
                const colour = 31 - Math.clz32(colours);
                const share = shares[x * COLOURS.length + colour] * opacity;
                mixed[at] += share * bytes[4 * colour];
                mixed[at + 1] += share * bytes[4 * colour + 1];
                mixed[at + 2] += share * bytes[4 * colour + 2];
                mixed[at + 3] += share;
                shares[x * COLOURS.length + colour] = 0;
                colours ^= 1 << colour;
            }
        }
        present.fill(0);
    }

    /** Smooths from left to right and back. Empty columns stay empty. */
    smooth() {
        const { mixed } = this;
        /** @type {(at: number, from: number) => void} */
        const pull = (at, from) => {
            if (mixed[at + 3] === 0 || mixed[from + 3] === 0) return;
            for (let i = 0; i < 4; i++)
                mixed[at + i] = SHARPNESS * mixed[at + i] + (1 - SHARPNESS) * mixed[from + i];
        };
        for (let at = 4; at < mixed.length; at += 4) pull(at, at - 4);
        for (let at = mixed.length - 8; at >= 0; at -= 4) pull(at, at + 4);
    }

    /**
     * Lays the mixed colours over a line of pixels.
     * @param {number} y
     */
    blend(y) {
        const { mixed } = this;
        const { data } = this.image;
        for (let i = 0, at = y * mixed.length; i < mixed.length; i += 4, at += 4) {
            if (mixed[i + 3] === 0) continue;
            const below = (data[at + 3] / 255) * Math.max(0, 1 - mixed[i + 3]);
            const scale = 1 / (mixed[i + 3] + below);
            data[at] = (mixed[i] + below * data[at]) * scale;
            data[at + 1] = (mixed[i + 1] + below * data[at + 1]) * scale;
            data[at + 2] = (mixed[i + 2] + below * data[at + 2]) * scale;
            data[at + 3] = 255 * (mixed[i + 3] + below);
        }
    }

    /** @type {(top: number, height: number, style: Style) => void} */
    stack(top, height, style) {
        const [isHatched, isSolid] = [style === "hatched", SOLID.has(style)];
        const { pixels, shares, present, palette } = this;
        const { width, height: bottom } = this.image;
        const isLevel = isHatched && height >= LEVEL_HEIGHT;
        for (let x = 0; x < width; x++) {
            if (present[x] === 0) continue;
            const turns = (x + 7 * top) * DITHER;
            let level = top + height + (isLevel ? 0.5 : (turns - Math.floor(turns)) * 0.98 + 0.01);
            for (let colours = present[x]; colours !== 0;) {
                const colour = 31 - Math.clz32(colours);
                const end = Math.min(Math.floor(level), bottom);
                level -= shares[x * COLOURS.length + colour] * height;
                for (let y = Math.max(Math.floor(level), top, 0); y < end; y++) {
                    const set = isSolid ? 0 : isHatched && (x + y) % HATCH_PITCH === 0 ? 2 : 1;
                    pixels[y * width + x] = palette[set * COLOURS.length + colour];
                }
                shares[x * COLOURS.length + colour] = 0;
                colours ^= 1 << colour;
            }
            present[x] = 0;
        }
    }
}
