/* The view of the timeline, with its tools and the profile of what is selected. */
import { button, fill, h, searchBox } from "tprof/dom.js";
import { KINDS } from "tprof/theme.js";
import { selectedCall } from "tprof/timeline/calls.js";
import { DetailLoader } from "tprof/timeline/detail.js";
import { endingLegend } from "tprof/timeline/endings.js";
import { listen } from "tprof/timeline/input.js";
import { callInWords, describePoint } from "tprof/timeline/lookup.js";
import { Timeline } from "tprof/timeline/model.js";
import { paintScene } from "tprof/timeline/paint.js";
import { RULER, Scene } from "tprof/timeline/scene.js";
import { Search } from "tprof/timeline/search.js";
import { SelectionPanel } from "tprof/timeline/selection.js";
import { status } from "tprof/timeline/status.js";
import { goToWindow, neighbourWindow } from "tprof/timeline/windows.js";
import { Canvas } from "tprof/widgets/canvas.js";
import { legend, noDataCard, notice } from "tprof/widgets/cards.js";
import { addTip } from "tprof/widgets/tip.js";

/** @import { Run } from "tprof/data.js" */
/** @import { View } from "tprof/view_list.js" */
/** @import { Arrows } from "tprof/timeline/arrows.js" */

/** In pixels: the usual height above the rows, that below them, and the least that they get. */
const ABOVE = 170;
const BELOW = 140;
const LEAST_ROOM = 300;
const HELP =
    "Scroll to zoom and drag to pan. Click a call, or drag on the ruler, for its profile; " +
    "double-click to zoom to it. Keys: + and − zoom, arrows move, 0 shows all, Enter picks a call " +
    "and Shift with an arrow the next one, E nests its row, S selects what is in view, Z zooms to " +
    "the selection, and N and P go from window to window in a long run.";

/**
 * Returns the search box, and the line in which the search speaks.
 * @param {Run} run
 * @param {Scene} scene
 */
function searchTool(run, scene) {
    const line = h("div", { role: "status", "data-search": true });
    const search = new Search(run, scene, (text, isFailure) =>
        fill(line, text && (isFailure ? notice(text) : h("p", {}, text))),
    );
    const box = searchBox("Find a function; Enter for the next", scene.query, (text) => {
        fill(line);
        scene.find(text);
    });
    box.addEventListener("keydown", ({ key }) => key === "Enter" && search.next());
    return { box, line };
}

/**
 * Returns the buttons that go from window to window, and a function that brings them up to date.
 * @param {Scene} scene
 */
function windowTools(scene) {
    const directions = /** @type {const} */ ([-1, 1]);
    const buttons = directions.map((direction) =>
        button(direction > 0 ? "Window ›" : "‹ Window", () => goToWindow(scene, direction), {
            "aria-label": direction > 0 ? "Next window" : "Previous window",
        }),
    );
    const element =
        scene.windows.length > 0 &&
        h("div", { class: "choice", role: "group", "aria-label": "Windows" }, buttons);
    const update = () =>
        directions.forEach((direction, i) =>
            /* A disabled button would lose the focus. */
            buttons[i].setAttribute("aria-disabled", String(!neighbourWindow(scene, direction))),
        );
    return { element, update };
}

/**
 * Returns the tools, and a function that brings them up to date.
 * @param {Scene} scene
 * @param {HTMLElement} search
 */
function toolbar(scene, search) {
    const { whole } = scene;
    const all = whole.rows.map((row) => row.location);
    /** @type {[title: string, isUseful: boolean, isOn: () => boolean, toggle: () => void][]} */
    const switches = [
        [
            "Nested calls",
            true,
            () => scene.open.size > 0,
            () => scene.setOpen(scene.open.size > 0 ? [] : all),
        ],
        [
            "Messages",
            whole.messageCount > 0,
            () => scene.shown.has("messages"),
            () => scene.toggle("messages"),
        ],
        [
            "Waits",
            whole.causes.length > 0,
            () => scene.shown.has("waits"),
            () => scene.toggle("waits"),
        ],
        [
            "Critical path",
            whole.criticalPath !== null,
            () => scene.shown.has("path"),
            () => scene.toggle("path"),
        ],
    ];
    const buttons = switches.map(([title, isUseful, , toggle]) =>
        button(title, toggle, { disabled: !isUseful }),
    );
    const windows = windowTools(scene);
    const element = h(
        "div",
        { class: "toolbar" },
        search,
        h("div", { class: "choice", role: "group", "aria-label": "Show" }, buttons),
        h(
            "div",
            { class: "choice", role: "group", "aria-label": "Rows" },
            button("Thinner", () => scene.scaleRows(1 / 2), { "aria-label": "Thinner rows" }),
            button("Fit", () => scene.scaleRows(0), { "aria-label": "Fit the rows to the window" }),
            button("Taller", () => scene.scaleRows(2), { "aria-label": "Taller rows" }),
        ),
        h(
            "div",
            { class: "choice", role: "group", "aria-label": "Zoom" },
            button("−", () => scene.zoom(1 / 2), { "aria-label": "Zoom out" }),
            button("+", () => scene.zoom(2), { "aria-label": "Zoom in" }),
            button("Whole run", () => scene.zoomTo(whole)),
        ),
        windows.element,
    );
    const update = () => {
        windows.update();
        switches.forEach(([, isUseful, isOn], i) =>
            buttons[i].setAttribute("aria-pressed", String(isUseful && isOn())),
        );
    };
    return { element, update };
}

/** @param {Scene} scene */
function colourLegend({ whole, shown }) {
    const used = new Set(
        whole.paths.functions.map(({ kind }) => (kind === "phase" ? "user" : kind)),
    );
    return legend([
        ...(used.has("root") ? [{ title: "Outside recorded calls", colour: "root" }] : []),
        ...KINDS.filter(({ kind }) => used.has(kind)).map(({ kind, title }) => ({
            title,
            colour: kind,
        })),
        ...(whole.causes.length > 0 && shown.has("waits")
            ? [{ title: "Waiting for another rank", colour: "wait" }]
            : []),
        ...(whole.criticalPath && shown.has("path")
            ? [{ title: "Critical path", colour: "text" }]
            : []),
        ...endingLegend(whole),
        ...(whole.windows.length > 0
            ? [{ title: "Window with single events", colour: "window" }]
            : []),
    ]);
}

/**
 * The height that the window has for the rows, with the lines under them still in view.
 * @param {number} top of the ruler, on the page
 */
function roomInWindow(top) {
    return Math.max(LEAST_ROOM, Math.floor(innerHeight - top - RULER - BELOW));
}

/**
 * Fits the rows to the window once they are on the page, and whenever the window's size changes.
 * @param {Scene} scene
 * @param {HTMLElement} scroller
 */
function followWindow(scene, scroller) {
    const fit = () => {
        if (scroller.isConnected)
            scene.resize(roomInWindow(scroller.getBoundingClientRect().top + scrollY));
        else removeEventListener("resize", fit);
    };
    const placed = new ResizeObserver(() => {
        if (!scroller.isConnected) return;
        placed.disconnect();
        addEventListener("resize", fit);
        fit();
    });
    placed.observe(scroller);
}

/**
 * Returns the lines under the legend, and a function that brings them up to date.
 * @param {Run} run
 * @param {Scene} scene
 * @param {DetailLoader | null} loader
 */
function statusLines(run, scene, loader) {
    const picked = h("p", { class: "picked", role: "status" });
    const line = h("p", { class: "hint", "data-status": true });
    const failure = h("div", { class: "timeline-failure" });
    /** @param {Arrows | null} arrows */
    const update = (arrows) => {
        line.textContent = status(run, scene, arrows, loader);
        fill(failure, loader?.failure && notice(`No detail could be loaded. ${loader.failure}`));

        const call = scene.selection && selectedCall(scene, scene.selection);
        const text = call ? `Selected: ${callInWords(scene, call)}` : "";
        if (picked.textContent !== text) picked.textContent = text;
    };
    return { lines: [line, picked], failure, update };
}

/** @param {Run} run */
async function draw(run) {
    const whole = new Timeline(await run.part("timeline"));
    if (whole.paths.functions.length === 1) {
        return [
            noDataCard(
                "No call was recorded",
                "Build with tracecc, or start the program with tracerun.",
                "mpirun -n 4 tracerun ./program",
            ),
        ];
    }
    const scene = new Scene(whole, roomInWindow(ABOVE), run.index.served);
    const loader = run.index.served ? new DetailLoader(run, scene) : null;
    const below = statusLines(run, scene, loader);
    /** @type {Arrows | null} */
    let arrows = null;

    const canvas = new Canvas("Timeline of the calls on each thread", (context, width, height) => {
        scene.width = width - scene.endingsWidth;
        /* An element can be scrolled only once it is on the page. */
        if (Math.abs(scroller.scrollTop - scene.scroll) >= 1) scroller.scrollTop = scene.scroll;
        arrows = paintScene(context, scene, height);
        below.update(arrows);
    });
    const rows = h("div", {}, canvas.element);
    const scroller = h(
        "div",
        { class: "timeline", tabindex: 0, role: "group", "aria-label": `Timeline. ${HELP}` },
        rows,
    );
    const search = searchTool(run, scene);
    const tools = toolbar(scene, search.box);
    const colours = h("div");
    const panel = new SelectionPanel(run, scene, h("p", { class: "hint help" }, HELP), scroller);

    scene.changed = () => {
        rows.style.height = `${RULER + scene.height}px`;
        canvas.element.style.height =
            scroller.style.height = `${RULER + Math.min(scene.height, scene.room)}px`;
        canvas.redraw();
        tools.update();
        fill(colours, colourLegend(scene));
        panel.follow();
        loader?.follow();
    };
    scene.changed();
    listen(scene, canvas.element, scroller);
    followWindow(scene, scroller);
    addTip(canvas.element, ({ buttons, offsetX, offsetY }) =>
        buttons === 0 ? describePoint(scene, arrows?.drawn ?? [], offsetX, offsetY) : null,
    );
    return [
        h(
            "section",
            { class: "card" },
            tools.element,
            below.failure,
            scroller,
            colours,
            search.line,
            below.lines,
        ),
        panel.element,
    ];
}

/** @type {View} */
export const timelineView = { title: "Timeline", draw };
