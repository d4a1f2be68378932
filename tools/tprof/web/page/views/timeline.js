/* The view of the timeline, with its tools and the profile of what is selected. */
import { button, fill, h, searchBox } from "tprof/dom.js";
import { count, plural, pointInTime, seconds } from "tprof/format.js";
import { KINDS } from "tprof/theme.js";
import { DetailLoader } from "tprof/timeline/detail.js";
import { listen } from "tprof/timeline/input.js";
import { overlap, Timeline } from "tprof/timeline/model.js";
import { paintScene } from "tprof/timeline/paint.js";
import { describePoint, nextMatch } from "tprof/timeline/lookup.js";
import { RULER, Scene } from "tprof/timeline/scene.js";
import { selectionCard } from "tprof/timeline/selection.js";
import { goToWindow, neighbourWindow } from "tprof/timeline/windows.js";
import { Canvas } from "tprof/widgets/canvas.js";
import { legend, noDataCard } from "tprof/widgets/cards.js";
import { addTip } from "tprof/widgets/tip.js";

/** @import { Run } from "tprof/data.js" */
/** @import { View } from "tprof/view_list.js" */
/** @import { Arrows } from "tprof/timeline/arrows.js" */

/** In pixels: the height that the rest of the view needs, and the least that the rows get. */
const OTHER_HEIGHT = 340;
const LEAST_ROOM = 300;
const PROFILE_DELAY_MS = 80;
const HELP =
    "Scroll to zoom and drag to pan. Click a call, or drag on the ruler, for its profile; " +
    "double-click to zoom to it. Keys: + and − zoom, arrows move, 0 shows all, S selects what is " +
    "in view, Z zooms to the selection, and N and P go from window to window in a long run.";

/**
 * @param {Scene} scene
 * @param {HTMLElement} scroller
 */
function searchTool(scene, scroller) {
    const box = searchBox("Find a function; Enter for the next", scene.query, (text) =>
        scene.find(text),
    );
    box.addEventListener("keydown", ({ key }) => {
        const match = key === "Enter" && scene.query ? nextMatch(scene) : null;
        if (!match) return;
        const margin = 2 * (match.to - match.from);
        scene.select(match);
        scene.show(match.from - margin, match.to + margin);
        scroller.scrollTop = (scene.bandAt.get(match.location ?? -1)?.top ?? 0) - scene.room / 3;
    });
    return box;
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
            buttons[i].toggleAttribute("disabled", !neighbourWindow(scene, direction)),
        );
    return { element, update };
}

/**
 * Returns the tools, and a function that brings them up to date.
 * @param {Scene} scene
 * @param {HTMLElement} scroller
 */
function toolbar(scene, scroller) {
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
        searchTool(scene, scroller),
        h("div", { class: "choice", role: "group", "aria-label": "Show" }, buttons),
        h(
            "div",
            { class: "choice", role: "group", "aria-label": "Rows" },
            button("Thinner rows", () => scene.scaleRows(1 / 2)),
            button("Taller rows", () => scene.scaleRows(2)),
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

/** @param {Timeline} whole */
function colourLegend(whole) {
    const used = new Set(
        whole.paths.functions.map(({ kind }) => (kind === "phase" ? "user" : kind)),
    );
    return legend([
        ...(used.has("root") ? [{ title: "Outside recorded calls", colour: "root" }] : []),
        ...KINDS.filter(({ kind }) => used.has(kind)).map(({ kind, title }) => ({
            title,
            colour: kind,
        })),
        ...(whole.causes.length > 0 ? [{ title: "Waiting for another rank", colour: "wait" }] : []),
        ...(whole.windows.length > 0
            ? [{ title: "Window with single events", colour: "accent" }]
            : []),
    ]);
}

/**
 * Says how finely the calls in view are drawn.
 * @param {Scene} scene
 * @param {boolean} isServed
 */
function callStatus(scene, isServed) {
    const { span, whole } = scene;
    const tracks = scene.visibleBands().map(({ row }) => scene.finestRow(row).track);
    const slice = tracks.reduce((a, track) => Math.max(a, track.sliceIn(span)), 0);
    const hasGaps = tracks.some((track) => track.gapsIn(span).length > 0);
    const hasCalls = tracks.some(({ stretches }) => stretches.some((each) => overlap(each, span)));
    const leftOut = whole.windows.length - scene.windows.length;
    const remedy = isServed
        ? "Zoom in for every call."
        : "tprof serve, or tprof html with --from and --to, shows every call.";
    const reduced = `steps of ${seconds(slice)}, each showing one of its calls. ${remedy}`;

    if (!hasGaps) return [slice > 0 ? `Reduced to ${reduced}` : "Every call is shown."];
    return [
        "Hatched parts have no single calls: they show how the time of each slice divides.",
        hasCalls &&
            (slice > 0 ? `The rest is reduced to ${reduced}` : "The rest shows every call."),
        leftOut > 0 && `This file has no room for ${plural(leftOut, "window")}.`,
    ];
}

/**
 * Says what is in view, and what of it is not drawn.
 * @param {Scene} scene
 * @param {Arrows | null} arrows
 * @param {DetailLoader | null} loader
 */
function status(scene, arrows, loader) {
    const { span, bestTimeline: best, whole } = scene;
    const [from, to] = [span.from, span.to].map((time) =>
        pointInTime(time, scene.length / 100, span.to),
    );
    const messageNoun = whole.windows.length > 0 ? "kept message" : "message";
    const isThinned = best.messages.length < best.messageCount;
    const isFound =
        !scene.query || [best, whole].some(({ paths }) => scene.search(paths).own.includes(1));
    return [
        `${from} to ${to}.`,
        ...callStatus(scene, loader !== null),
        arrows &&
            isThinned &&
            `${plural(arrows.drawn.length, "arrow")} from a sample of the ${plural(best.messageCount, messageNoun)}.`,
        arrows &&
            !isThinned &&
            arrows.drawn.length < arrows.inView &&
            `${arrows.drawn.length} of the ${plural(arrows.inView, "message")} in view are drawn.`,
        scene.shown.has("waits") &&
            whole.keptWaits < whole.waitCount &&
            `The longest ${count(whole.keptWaits)} of ${plural(whole.waitCount, "wait")} are marked.`,
        whole.hiddenRows > 0 &&
            `${plural(whole.hiddenRows, "further thread")} left out; --ranks shows them.`,
        !isFound && "The search finds no function here.",
        loader?.isLoading && "Loading detail…",
        loader?.failure && `The server gave no detail: ${loader.failure}`,
    ]
        .filter(Boolean)
        .join(" ");
}

/**
 * Returns a function that keeps `panel` showing the profile of the selection.
 * @param {Run} run
 * @param {Scene} scene
 * @param {HTMLElement} panel
 */
function followSelection(run, scene, panel) {
    /** @type {unknown[]} */
    let shown = [];
    let timer = 0;
    return () => {
        const { selection, detail } = scene;
        if (shown[0] === selection && shown[1] === detail) return;
        shown = [selection, detail];
        clearTimeout(timer);
        timer = window.setTimeout(async () => {
            const card = selection && (await selectionCard(run, scene, selection));
            if (scene.selection === selection)
                fill(panel, card ?? h("p", { class: "hint help" }, HELP));
        }, PROFILE_DELAY_MS);
    };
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
    const scene = new Scene(
        whole,
        Math.max(LEAST_ROOM, innerHeight - OTHER_HEIGHT),
        run.index.served,
    );
    const loader = run.index.served ? new DetailLoader(run, scene) : null;
    const line = h("p", { class: "hint", "data-status": true });
    /** @type {Arrows | null} */
    let arrows = null;

    const canvas = new Canvas("Timeline of the calls on each thread", (context, width, height) => {
        scene.width = width;
        arrows = paintScene(context, scene, height);
        line.textContent = status(scene, arrows, loader);
    });
    const rows = h("div", {}, canvas.element);
    const scroller = h(
        "div",
        { class: "timeline", tabindex: 0, role: "group", "aria-label": `Timeline. ${HELP}` },
        rows,
    );
    const tools = toolbar(scene, scroller);
    const panel = h("div");
    const updatePanel = followSelection(run, scene, panel);

    scene.changed = () => {
        rows.style.height = `${RULER + scene.height}px`;
        canvas.element.style.height =
            scroller.style.height = `${RULER + Math.min(scene.height, scene.room)}px`;
        canvas.redraw();
        tools.update();
        updatePanel();
        loader?.follow();
    };
    scene.changed();
    listen(scene, canvas.element, scroller);
    addTip(canvas.element, ({ buttons, offsetX, offsetY }) =>
        buttons === 0 ? describePoint(scene, arrows?.drawn ?? [], offsetX, offsetY) : null,
    );
    return [
        h("section", { class: "card" }, tools.element, scroller, colourLegend(whole), line),
        panel,
    ];
}

/** @type {View} */
export const timelineView = { title: "Timeline", draw };
