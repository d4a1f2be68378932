/* Handles the mouse and the keyboard on the timeline. */
import { bandUnder, callUnder } from "tprof/timeline/lookup.js";
import { Picker } from "tprof/timeline/picker.js";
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
        scene.select(call);
        if (call && x > scene.width) scene.zoomTo(call);
    } else if (band) {
        scene.toggleOpen(band.row.location);
    }
}

/**
 * Dragging pans; on the ruler, or with Shift, it selects a span.
 * @param {Scene} scene
 * @param {HTMLElement} canvas
 */
function listenToDrags(scene, canvas) {
    /** @type {{x: number, y: number, time: number, scroll: number, selects: boolean, moved: boolean} | null} */
    let drag = null;

    canvas.addEventListener("pointerdown", (event) => {
        const { offsetX: x, offsetY: y } = event;
        const selects = event.shiftKey || y < RULER;
        if (event.button !== 0) return;
        drag = { x, y, time: scene.timeAt(x), scroll: scene.scroll, selects, moved: false };
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
        if (!drag || !(drag.moved ||= Math.hypot(x - drag.x, y - drag.y) >= DRAG_PIXELS)) return;
        const [from, to] = [drag.time, scene.timeAt(x)].sort((a, b) => a - b);
        if (drag.selects) {
            scene.select(from < to ? { from, to, location: null } : null);
        } else {
            scene.pan(((drag.x >= GUTTER ? scene.xOf(drag.time) : x) - x) * scene.secondsPerPixel);
            scene.scrollTo(drag.scroll - (y - drag.y));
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
 * @param {Picker} picker
 * @param {KeyboardEvent} event
 */
function key(scene, picker, event) {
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
        e: () => scene.toggleOpen(picker.band().row.location),
        Escape: () => scene.select(null),
        Enter: () => picker.pickInView(),
    };
    /** @type {Record<string, () => void>} */
    const withShift = {
        ArrowLeft: () => picker.step(-1),
        ArrowRight: () => picker.step(1),
        ArrowUp: () => picker.climb(-1),
        ArrowDown: () => picker.climb(1),
    };
    const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = (event.shiftKey ? withShift[name] : null) ?? actions[name];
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
    const picker = new Picker(scene);
    listenToDrags(scene, canvas);
    canvas.addEventListener("wheel", (event) => wheel(scene, event), { passive: false });
    canvas.addEventListener("dblclick", ({ offsetX, offsetY }) => {
        const call = callUnder(scene, offsetX, offsetY);
        if (call) scene.zoomTo(call);
    });
    scroller.addEventListener("keydown", (event) => key(scene, picker, event));
    scroller.addEventListener("scroll", () => {
        if (Math.abs(scroller.scrollTop - scene.scroll) >= 1) scene.scrollTo(scroller.scrollTop);
    });
}
