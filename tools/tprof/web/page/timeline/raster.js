/* Turns tracks into pixels, at a cost that does not depend on how many calls a pixel holds.
 * A column of pixels that several colours share shows them stacked, each by its share of the time;
 * blending would make colours that the legend does not have. */
import { channels } from "tprof/theme.js";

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
const [TOTALS_ALPHA, HATCH_ALPHA] = [170, 40];
/** From this height on, totals get level edges. In a lower lane, that would hide small shares. */
const LEVEL_HEIGHT = 16;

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
        /** The colours of calls, then those of totals, and then those of their hatching. */
        this.palette = new Uint32Array(3 * COLOURS.length);
    }

    clear() {
        const bytes = new Uint8Array(this.palette.buffer);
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
     * @param {boolean} isHatched
     */
    paint(top, height, isHatched) {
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
                    const set = !isHatched ? 0 : (x + y) % HATCH_PITCH === 0 ? 2 : 1;
                    pixels[y * width + x] = palette[set * COLOURS.length + colour];
                }
                shares[x * COLOURS.length + colour] = 0;
                colours ^= 1 << colour;
            }
            present[x] = 0;
        }
    }
}
