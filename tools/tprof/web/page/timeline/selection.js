/* The panel with the profile of what is selected. */
import { button, fill, h } from "tprof/dom.js";
import { pointInTime, seconds } from "tprof/format.js";
import { profileOf } from "tprof/timeline/profile.js";
import { card, notice } from "tprof/widgets/cards.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { FunctionTime } from "tprof/types/profile.js" */
/** @import { Column, Table } from "tprof/types/report.js" */
/** @import { Profile } from "tprof/timeline/profile.js" */
/** @import { Scene, Selection } from "tprof/timeline/scene.js" */

/** A selection changes at every move of a drag. */
const REST_MS = 80;

/** @type {Column<keyof FunctionTime>[]} */
const COLUMNS = [
    { key: "name", title: "Function", unit: "text" },
    { key: "exclusive_s", title: "Exclusive", unit: "seconds" },
    { key: "share", title: "Share", unit: "fraction" },
    { key: "inclusive_s", title: "Inclusive", unit: "seconds" },
];

/** @param {Selection} selection */
function titleOf({ from, to }) {
    return `Profile of the selected ${seconds(to - from)}`;
}

/**
 * @param {Run} run
 * @param {Scene} scene
 * @param {Selection} selection
 * @param {Profile} profile
 */
function profileCard(run, scene, selection, { functions, remarks, failure }) {
    const { from, to, location } = selection;
    const step = Math.max((to - from) / 100, scene.whole.tick);
    const times = [from, to].map((time) => pointInTime(time, step, to)).join(" to ");
    const row = scene.whole.rowAt.get(location ?? -1);
    const where = row ? `on ${row.title}` : "summed over all rows";
    const hint = [`From ${times}, ${where}.`, ...remarks].join(" ");
    /** @type {Table<FunctionTime>} */
    const table = {
        command: "summary",
        key: "selection",
        title: titleOf(selection),
        columns: COLUMNS,
        rows: functions ?? [],
        total: functions?.length ?? 0,
        in_text: true,
        if_empty: null,
    };
    const element =
        tableCard(run, table, { hint }) ??
        card(
            titleOf(selection),
            { hint, id: "selection" },
            functions && h("p", { class: "hint" }, "No call was recorded in this span."),
        );
    if (failure)
        element
            .querySelector(".card-head")
            ?.after(notice(`The exact profile could not be loaded. ${failure}`));
    return element;
}

export class SelectionPanel {
    /**
     * @param {Run} run
     * @param {Scene} scene
     * @param {HTMLElement} help is shown while nothing is selected
     * @param {HTMLElement} timeline gets the focus when the selection is cleared
     */
    constructor(run, scene, help, timeline) {
        this.run = run;
        this.scene = scene;
        this.help = help;
        this.element = h("div", { class: "selection" }, help);
        /** @type {Selection | null} */
        this.selection = null;
        this.timer = 0;

        const clear = () => {
            scene.select(null);
            timeline.focus();
        };
        this.tools = h(
            "div",
            { class: "choice" },
            button("Zoom to it", () => scene.selection && scene.zoomTo(scene.selection)),
            button("Clear", clear),
        );
    }

    /** @param {HTMLElement} shown */
    show(shown) {
        const focused = this.tools.querySelector("button:focus");
        shown.querySelector(".card-head")?.append(this.tools);
        fill(this.element, shown);
        if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    }

    /** Call this after every change of the scene. */
    follow() {
        const { run, scene } = this;
        const { selection } = scene;
        if (selection === this.selection) return;
        this.selection = selection;
        clearTimeout(this.timer);
        if (!selection) {
            fill(this.element, this.help);
            return;
        }
        this.show(card("Loading the profile…", { id: "loading-selection" }));
        this.timer = window.setTimeout(async () => {
            const profile = await profileOf(run, scene, selection);
            if (scene.selection === selection)
                this.show(profileCard(run, scene, selection, profile));
        }, REST_MS);
    }
}
