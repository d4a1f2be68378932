/* Handles the mouse and the keyboard on the timeline. */
import { bandUnder, callUnder } from "tprof/timeline/lookup.js";
import { GUTTER, RULER } from "tprof/timeline/scene.js";
import { goToWindow, windowUnder } from "tprof/timeline/windows.js";
import { hideTip } from "tprof/widgets/tip.js";

/** @import { Scene } from "tprof/timeline/scene.js" */

/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;
const ZOOM_PER_WHEEL_PIXEL = 1.003;
const WHEEL_LINE_PIXELS = 30;

/**
 * @param {Scene} scene
 * @param {MouseEvent} event
 */
function click(scene, { offsetX: x, offsetY: y }) {
    const band = bandUnder(scene, y);
    const window = windowUnder(scene, x, y);
    if (window) {
        scene.zoomTo(window);
    } else if (x >= GUTTER) {
        const call = callUnder(scene, x, y);
        scene.select(call && { from: call.from, to: call.to, location: call.location });
    } else if (band) {
        const others = [...scene.open].filter((location) => location !== band.row.location);
        scene.setOpen(band.isOpen ? others : [...others, band.row.location]);
    }
}

/**
 * Dragging pans; on the ruler, or with Shift, it selects a span.
 * @param {Scene} scene
 * @param {HTMLElement} canvas
 * @param {HTMLElement} scroller
 */
function listenToDrags(scene, canvas, scroller) {
    /** @type {{x: number, y: number, time: number, scroll: number, selects: boolean, moved: boolean} | null} */
    let drag = null;

    canvas.addEventListener("pointerdown", (event) => {
        const { offsetX: x, offsetY: y } = event;
        const selects = event.shiftKey || y < RULER;
        if (event.button !== 0) return;
        drag = { x, y, time: scene.timeAt(x), scroll: scroller.scrollTop, selects, moved: false };
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
        if (!drag || !(drag.moved ||= Math.hypot(x - drag.x, y - drag.y) >= DRAG_PIXELS)) return;
        const [from, to] = [drag.time, scene.timeAt(x)].sort((a, b) => a - b);
        if (drag.selects) {
            scene.select(from < to ? { from, to, location: null } : null);
        } else {
            scene.pan(((drag.x >= GUTTER ? scene.xOf(drag.time) : x) - x) * scene.secondsPerPixel);
            scroller.scrollTop = drag.scroll - (y - drag.y);
        }
    });
    canvas.addEventListener("pointerup", (event) => {
        if (drag && !drag.moved) click(scene, event);
        drag = null;
    });
    canvas.addEventListener("pointercancel", () => (drag = null));
}

/**
 * Over the labels the wheel scrolls, as it does anywhere else.
 * @param {Scene} scene
 * @param {WheelEvent} event
 */
function wheel(scene, event) {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
    if (event.offsetX < GUTTER) return;
    event.preventDefault();
    hideTip();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        scene.pan((event.deltaX || event.deltaY) * unit * scene.secondsPerPixel);
    } else {
        scene.zoom(ZOOM_PER_WHEEL_PIXEL ** (-event.deltaY * unit), scene.timeAt(event.offsetX));
    }
}

/**
 * @param {Scene} scene
 * @param {KeyboardEvent} event
 */
function key(scene, event) {
    /** @type {Record<string, () => void>} */
    const actions = {
        "+": () => scene.zoom(2),
        "=": () => scene.zoom(2),
        "-": () => scene.zoom(1 / 2),
        0: () => scene.zoomTo(scene.whole),
        ArrowLeft: () => scene.pan(-scene.length / 5),
        ArrowRight: () => scene.pan(scene.length / 5),
        s: () => scene.select({ ...scene.span, location: null }),
        z: () => scene.selection && scene.zoomTo(scene.selection),
        n: () => goToWindow(scene, 1),
        p: () => goToWindow(scene, -1),
        Escape: () => scene.select(null),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
}

/**
 * @param {Scene} scene
 * @param {HTMLElement} canvas
 * @param {HTMLElement} scroller holds the canvas, and has the focus
 */
export function listen(scene, canvas, scroller) {
    listenToDrags(scene, canvas, scroller);
    canvas.addEventListener("wheel", (event) => wheel(scene, event), { passive: false });
    canvas.addEventListener("dblclick", ({ offsetX, offsetY }) => {
        const call = callUnder(scene, offsetX, offsetY);
        if (call) scene.zoomTo(call);
    });
    scroller.addEventListener("keydown", (event) => key(scene, event));
    scroller.addEventListener("scroll", () => {
        scene.scroll = Math.round(scroller.scrollTop);
        scene.changed();
    });
}
