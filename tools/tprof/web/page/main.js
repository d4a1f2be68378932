/* Starts the page, draws its header and tabs, and draws the view that the address asks for. */
import { linkTo, numberSetting, readAddress } from "tprof/address.js";
import { loadIndex, Run } from "tprof/data.js";
import { fill, h } from "tprof/dom.js";
import { percent, plural, seconds } from "tprof/format.js";
import { drawServerPage } from "tprof/server/page.js";
import { pageAddress } from "tprof/server/requests.js";
import { followSystemTheme, themeListeners } from "tprof/theme.js";
import { VIEWS } from "tprof/view_list.js";
import { noDataCard } from "tprof/widgets/cards.js";
import { hideTip } from "tprof/widgets/tip.js";
import { topBar } from "tprof/widgets/top_bar.js";

/** @import { Report } from "tprof/report.js" */
/** @import { RunIndex } from "tprof/types/parts.js" */
/** @import { DataOf } from "tprof/types/report.js" */
/** @import { NamedView } from "tprof/view_list.js" */

const header = h("header");
const main = h("main", { id: "view", tabindex: -1 });
/** Counts the views that were asked for, so that a slow one does not replace a later one. */
let drawings = 0;

/**
 * @param {Run} run
 * @param {DataOf<"info">} info
 */
function runHeading(run, info) {
    const size = [
        seconds(info.elapsed_s),
        plural(info.rank_count, "rank"),
        plural(info.thread_count, "thread"),
        ...(info.host_count === null ? [] : [plural(info.host_count, "host")]),
        run.entry.result,
    ];
    const command = info.command ?? run.entry.result;
    return h(
        "div",
        { class: "about" },
        h("h1", { title: command }, command),
        h("p", {}, size.join(" · ")),
    );
}

/**
 * @param {Run} run
 * @param {NamedView} view
 */
function runLinks(run, view) {
    const links = ["Before", "After"].map((title, number) => {
        const href = linkTo(view.name, { run: String(number) });
        const current = number === run.number && "true";
        return h(
            "a",
            { href, "aria-current": current, title: run.index.runs[number].result },
            title,
        );
    });
    return h("div", { class: "choice", role: "group", "aria-label": "Run" }, links);
}

/**
 * @param {Run} run
 * @param {NamedView[]} views
 * @param {NamedView} current
 * @param {DataOf<"info">} info
 */
function drawHeader(run, views, current, info) {
    const tabs = views.map(({ name, title, command }) => {
        const style = command && run.isEmpty(command) && "unused";
        const isCurrent = name === current.name && "page";
        return h("a", { href: linkTo(name), class: style, "aria-current": isCurrent }, title);
    });
    const hadFocus = header.querySelector("nav :focus") !== null;
    fill(
        header,
        topBar(
            runHeading(run, info),
            run.index.runs.length > 1 && current.name !== "compare" && runLinks(run, current),
            run.index.served && h("a", { href: pageAddress() }, "All results"),
        ),
        h("nav", { "aria-label": "Views" }, tabs),
    );
    if (hadFocus) tabs[views.indexOf(current)].focus();
    document.title = `${current.title} · ${run.entry.result} · tprof`;
}

/** @param {Run} run */
function banners(run) {
    const options = Object.entries(run.entry.view).filter(([, value]) => value);
    const typed = options.map(([name, value]) => `--${name} ${value}`).join(" ");
    const narrowed = typed && `This report covers a part of the run: ${typed}`;
    return [narrowed, ...run.warnings].map(
        (text) => text && h("p", { class: "banner", role: "note" }, text),
    );
}

/**
 * Says what part of a summed run has single events.
 * @param {Run} run
 * @param {Report<"info">} info
 */
async function detailBanner(run, info) {
    const share = info.data.detail_share;
    if (share === 1) return false;
    const { estimated } = (await run.report("waits")).data;
    const windows = plural(info.table("windows").total, "window");
    const part = share < 0.001 ? "less than 0.1%" : share > 0.999 ? "nearly all" : percent(share);
    const sentences = [
        share > 0
            ? `Single events cover ${part} of this run, in ${windows}.`
            : "No part of this run has the single events of all threads.",
        "Calls, times and bytes come from totals of the whole run.",
        estimated && "Waits and their causes are estimates.",
        "tracerun --detail all keeps every event.",
    ];
    return h("p", { class: "banner plain", role: "note" }, sentences.filter(Boolean).join(" "));
}

/** @param {RunIndex} index */
async function drawReport(index) {
    const drawing = ++drawings;
    const name = readAddress();
    const last = index.runs.length - 1;
    const views = VIEWS.filter((each) => last > 0 || each.name !== "compare");
    const view = views.find((each) => each.name === name) ?? views[0];
    const run = new Run(index, numberSetting("run", last) === 0 ? 0 : last);

    main.setAttribute("aria-busy", "true");
    const [info, kinds] = await Promise.all([run.report("info"), run.part("kinds")]);
    run.kinds = new Map(Object.entries(kinds));
    run.warnings = info.notes.filter((note) =>
        /^(Incomplete|Not recorded|Warning|Rounded|Estimated):/.test(note),
    );
    const detail = await detailBanner(run, info);
    if (drawing !== drawings) return;
    themeListeners.clear();
    const content = await view.draw(run, views);
    if (drawing !== drawings) return;

    hideTip();
    drawHeader(run, views, view, info.data);
    fill(main, view.name === "compare" ? [] : [...banners(run), detail], content);
    window.scrollTo(0, 0);
    main.dataset.view = view.name;
    main.removeAttribute("aria-busy");
}

/** @param {unknown} error */
function showFailure(error) {
    main.classList.add("failure");
    fill(main, noDataCard("This view could not be drawn", `The file may be cut off. ${error}`));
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

function replaceLoadingText() {
    followSystemTheme();
    document.querySelector(".loading")?.replaceWith(header, main);
}

async function start() {
    /* If the index cannot be loaded, `main` must still be on the page to show the error. */
    const index = await loadIndex().finally(replaceLoadingText);
    document.addEventListener("keydown", focusSearch);
    if (!("runs" in index)) {
        await drawServerPage(index, header, main);
        return;
    }
    window.addEventListener("hashchange", () => drawReport(index).catch(showFailure));
    await drawReport(index);
}

start().catch(showFailure);
