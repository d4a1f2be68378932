/* Turns tracks into pixels, at a cost that does not depend on how many calls a pixel holds.
 * A column of pixels that several colours share shows them stacked, each by its share of the time;
 * mixing would make colours that the legend does not have. Only a lane that is too low for a stack
 * is mixed, since its rounding would make patterns that are not in the run. All sizes are in the
 * device's pixels. */
import { COLOURS, HATCH_PITCH, OPACITIES, paletteBytes } from "tprof/timeline/palette.js";

/** @import { Style } from "tprof/timeline/palette.js" */

export const LEAST_STACK = 5;
/** Steps of the golden ratio spread the rounding of shares evenly over columns and rows. */
const DITHER = 0.6180339887;
/** From this height on, totals get level edges. In a lower lane, that would hide small shares. */
const LEVEL_HEIGHT = 16;
/** In a mixed lane of narrow slices, a column has this much of its own colour. The rest is from its
 * neighbours, since the slices would beat against the steps of the program. */
const SHARPNESS = 0.2;
const COUNT = COLOURS.length;

class Stacker {
    /** @param {ImageData} image */
    constructor(image) {
        this.image = image;
        this.pixels = new Uint32Array(image.data.buffer);
        /** For each column of the lane that is being filled, each colour's share. */
        this.shares = new Float32Array(image.width * COUNT);
        /** For each column, a bit for each colour that has a share. */
        this.present = new Uint16Array(image.width);
        /** @type {Map<number, Uint32Array>} by opacity */
        this.palettes = new Map();
    }

    /** @param {number} opacity */
    palette(opacity) {
        const palette = this.palettes.get(opacity) ?? new Uint32Array(paletteBytes(opacity).buffer);
        this.palettes.set(opacity, palette);
        return palette;
    }

    /** @type {(colour: number, left: number, right: number, share: number) => void} */
    add(colour, left, right, share) {
        const { shares, present } = this;
        const end = Math.min(right, present.length);
        for (let x = Math.floor(left); x < end; x++) {
            shares[x * COUNT + colour] += share * (Math.min(end, x + 1) - Math.max(left, x));
            present[x] |= 1 << colour;
        }
    }

    /** @type {(shares: Float64Array, left: number, right: number) => void} */
    addAll(shares, left, right) {
        shares.forEach((share, colour) => share > 0 && this.add(colour, left, right, share));
    }

    /** @type {(top: number, height: number, style: Style) => void} */
    paint(top, height, style) {
        const { pixels, shares, present } = this;
        const { width, height: bottom } = this.image;
        const [usual, onLine] = OPACITIES[style].map((opacity) => this.palette(opacity));
        const isLevel = style === "hatched" && height >= LEVEL_HEIGHT;
        for (let x = 0; x < width; x++) {
            if (present[x] === 0) continue;
            const turns = (x + 7 * top) * DITHER;
            let level = top + height + (isLevel ? 0.5 : (turns - Math.floor(turns)) * 0.98 + 0.01);
            for (let colours = present[x]; colours !== 0;) {
                const colour = 31 - Math.clz32(colours);
                const end = Math.min(Math.floor(level), bottom);
                level -= shares[x * COUNT + colour] * height;
                for (let y = Math.max(Math.floor(level), top, 0); y < end; y++)
                    pixels[y * width + x] = ((x + y) % HATCH_PITCH ? usual : onLine)[colour];
                shares[x * COUNT + colour] = 0;
                colours ^= 1 << colour;
            }
            present[x] = 0;
        }
    }
}

class Mixer {
    /** @param {ImageData} image */
    constructor(image) {
        this.image = image;
        /** For each column of the lane that is being filled, its red, green, blue and cover. */
        this.mixed = new Float32Array(4 * image.width);
        this.view = new DataView(image.data.buffer);
        this.bytes = paletteBytes(255);
        this.isEmpty = true;
    }

    /** @type {(colour: number, left: number, right: number, share: number) => void} */
    add(colour, left, right, share) {
        const { bytes } = this;
        const at = 4 * colour;
        this.spread(
            left,
            right,
            share * bytes[at],
            share * bytes[at + 1],
            share * bytes[at + 2],
            share,
        );
    }

    /** @type {(shares: Float64Array, left: number, right: number) => void} */
    addAll(shares, left, right) {
        const { bytes } = this;
        let [red, green, blue, cover] = [0, 0, 0, 0];
        for (let colour = 0; colour < COUNT; colour++) {
            red += shares[colour] * bytes[4 * colour];
            green += shares[colour] * bytes[4 * colour + 1];
            blue += shares[colour] * bytes[4 * colour + 2];
            cover += shares[colour];
        }
        this.spread(left, right, red, green, blue, cover);
    }

    /** @type {(left: number, right: number, red: number, green: number, blue: number, cover: number) => void} */
    spread(left, right, red, green, blue, cover) {
        const { mixed } = this;
        const end = Math.min(right, mixed.length >> 2);
        for (let x = left | 0; x < end; x++) {
            const part = (end < x + 1 ? end : x + 1) - (left > x ? left : x);
            mixed[4 * x] += part * red;
            mixed[4 * x + 1] += part * green;
            mixed[4 * x + 2] += part * blue;
            mixed[4 * x + 3] += part * cover;
        }
        this.isEmpty = false;
    }

    /**
     * Lets each column take from the one before it. Empty columns stay empty.
     * @param {4 | -4} step from left to right, or back
     */
    smooth(step) {
        const { mixed } = this;
        const kept = 1 - SHARPNESS;
        for (let at = step > 0 ? 4 : mixed.length - 8; at >= 0 && at < mixed.length; at += step) {
            const from = at - step;
            if (mixed[at + 3] === 0 || mixed[from + 3] === 0) continue;
            mixed[at] = SHARPNESS * mixed[at] + kept * mixed[from];
            mixed[at + 1] = SHARPNESS * mixed[at + 1] + kept * mixed[from + 1];
            mixed[at + 2] = SHARPNESS * mixed[at + 2] + kept * mixed[from + 2];
            mixed[at + 3] = SHARPNESS * mixed[at + 3] + kept * mixed[from + 3];
        }
    }

    /**
     * Lays the mixed colours over a line of pixels.
     * @param {number} y
     * @param {Style} style
     */
    layOver(y, style) {
        const { mixed, view } = this;
        const { width } = this.image;
        const usual = OPACITIES[style][0] / 255;
        const onLine = OPACITIES[style][1] / 255;
        for (let x = 0; x < width; x++) {
            const i = 4 * x;
            if (mixed[i + 3] === 0) continue;
            const at = 4 * (y * width + x);
            const opacity = (x + y) % HATCH_PITCH ? usual : onLine;
            const cover = mixed[i + 3] * opacity;
            const old = view.getInt32(at);
            const below = old !== 0 && cover < 1 ? ((old & 255) / 255) * (1 - cover) : 0;
            const scale = 1 / (cover + below);
            const red = (mixed[i] * opacity + below * (old >>> 24)) * scale + 0.5;
            const green = (mixed[i + 1] * opacity + below * ((old >> 16) & 255)) * scale + 0.5;
            const blue = (mixed[i + 2] * opacity + below * ((old >> 8) & 255)) * scale + 0.5;
            const alpha = cover < 1 ? 255 * (cover + below) + 0.5 : 255;
            view.setInt32(at, (red << 24) | (green << 16) | (blue << 8) | alpha);
        }
    }

    /** @type {(top: number, height: number, style: Style) => void} */
    paint(top, height, style) {
        if (this.isEmpty) return;
        if (style === "smooth") {
            this.smooth(4);
            this.smooth(-4);
        }
        for (let y = Math.max(top, 0); y < Math.min(top + height, this.image.height); y++)
            this.layOver(y, style);
        this.mixed.fill(0);
        this.isEmpty = true;
    }
}

export class Raster {
    /**
     * @param {number} width
     * @param {number} height
     */
    constructor(width, height) {
        this.image = new ImageData(width, height);
        this.stacker = new Stacker(this.image);
        this.mixer = new Mixer(this.image);
    }

    /** Starts a frame, in the present theme. */
    clear() {
        this.image.data.fill(0);
        this.stacker.palettes.clear();
        this.mixer.bytes = paletteBytes(255);
    }

    /**
     * Returns the brush for a lane. Its `add` gives a colour a share of the height between two
     * columns, `addAll` does so for every colour, and `paint` paints what was added.
     * @param {number} height
     */
    brush(height) {
        return height >= LEAST_STACK ? this.stacker : this.mixer;
    }
}
