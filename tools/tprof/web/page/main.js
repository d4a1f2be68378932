/* Starts the page, and draws the view that the address asks for. */
import { numberSetting, readAddress } from "tprof/address.js";
import { banners, warningsOf } from "tprof/banners.js";
import { loadIndex, Run } from "tprof/data.js";
import { fill, h } from "tprof/dom.js";
import { sentenceOf } from "tprof/format.js";
import { drawHeader } from "tprof/header.js";
import { drawServerPage } from "tprof/server/page.js";
import { startTheme, themeListeners } from "tprof/theme.js";
import { VIEWS } from "tprof/view_list.js";
import { noDataCard } from "tprof/widgets/cards.js";
import { hideTip } from "tprof/widgets/tip.js";

/** @import { RunIndex } from "tprof/types/parts.js" */

const header = h("header");
const main = h("main", { id: "view", tabindex: -1 });
/** Counts the views that were asked for, so that a slow one does not replace a later one. */
let drawings = 0;
/** @type {Map<string | undefined, number>} how far each view was scrolled when it was left */
const scrolled = new Map();

/** @param {RunIndex} index */
async function drawReport(index) {
    const drawing = ++drawings;
    const last = index.runs.length - 1;
    const views = VIEWS.filter((each) => last > 0 || each.name !== "compare");
    const { name, isResumed } = readAddress(views.map((each) => each.name));
    const view = views.find((each) => each.name === name) ?? views[0];
    const run = new Run(index, numberSetting("run", last) === 0 ? 0 : last);

    scrolled.set(main.dataset.view, scrollY);
    main.setAttribute("aria-busy", "true");
    const [info, kinds] = await Promise.all([run.report("info"), run.part("kinds")]);
    run.kinds = new Map(Object.entries(kinds));
    run.throttled = new Set(info.rows("throttled").map((row) => row.name));
    run.warnings = warningsOf(run, info);
    if (drawing !== drawings) return;
    themeListeners.clear();
    const content = await view.draw(run, views);
    if (drawing !== drawings) return;

    hideTip();
    drawHeader(header, run, info.data, views, view);
    fill(main, view.name !== "compare" && banners(run, info), content);
    window.scrollTo(0, (isResumed && scrolled.get(view.name)) || 0);
    if (!isResumed) main.querySelector("[data-wanted]")?.scrollIntoView({ block: "start" });
    main.classList.remove("failure");
    main.dataset.view = view.name;
    main.removeAttribute("aria-busy");
}

/** @param {unknown} error */
function showFailure(error) {
    main.classList.add("failure");
    main.removeAttribute("aria-busy");
    fill(main, noDataCard("This view could not be drawn", sentenceOf(error)));
    throw error;
}

/** @param {KeyboardEvent} event */
function focusSearch(event) {
    const box = main.querySelector("input[type=search]");
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    if (box instanceof HTMLElement) {
        event.preventDefault();
        box.focus();
    }
}

async function start() {
    startTheme();
    document.querySelector(".loading")?.replaceWith(header, main);
    document.addEventListener("keydown", focusSearch);
    const index = await loadIndex();
    if (!("runs" in index)) {
        await drawServerPage(index, header, main);
        return;
    }
    history.scrollRestoration = "manual";
    window.addEventListener("hashchange", () => drawReport(index).catch(showFailure));
    await drawReport(index);
}

start().catch(showFailure);
