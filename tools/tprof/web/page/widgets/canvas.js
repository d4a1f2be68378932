/* A canvas that is sharp on any screen, and is drawn again when its size or the theme changes. */
import { h } from "tprof/dom.js";
import { colour, themeListeners } from "tprof/theme.js";

/** @typedef {CanvasRenderingContext2D} Context */

export class Canvas {
    /**
     * @param {string} label what it shows, for those who cannot see it
     * @param {(context: Context, width: number, height: number) => void} paint in CSS pixels
     */
    constructor(label, paint) {
        this.element = h("canvas", { role: "img", "aria-label": label });
        this.paint = paint;
        this.isQueued = false;
        new ResizeObserver(() => this.draw()).observe(this.element);
        themeListeners.add(() => this.redraw());
    }

    /** Draws once at the next frame, however often it is called. */
    redraw() {
        if (!this.isQueued) requestAnimationFrame(() => this.draw());
        this.isQueued = true;
    }

    draw() {
        const { clientWidth: width, clientHeight: height } = this.element;
        const context = this.element.getContext("2d");
        this.isQueued = false;
        if (!context || width === 0 || height === 0) return;
        this.element.width = Math.round(width * devicePixelRatio);
        this.element.height = Math.round(height * devicePixelRatio);
        context.scale(devicePixelRatio, devicePixelRatio);
        context.font = `11.5px ${colour("font")}`;
        context.textBaseline = "middle";
        this.paint(context, width, height);
    }
}

/**
 * @param {Context} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {CanvasTextAlign} align
 */
export function label(context, text, x, y, align) {
    context.fillStyle = colour("muted");
    context.textAlign = align;
    context.fillText(text, x, y);
}
