/* The frame: the header, the tabs, and which view the address asks for. */
import { linkTo, numberSetting, readAddress } from "tprof/address.js";
import { part, Run, serverAddress } from "tprof/data.js";
import { button, fill, h } from "tprof/dom.js";
import { plural, seconds } from "tprof/format.js";
import { followSystemTheme, switchTheme, themeListeners } from "tprof/theme.js";
import { compareView } from "tprof/views/compare.js";
import { functionsView } from "tprof/views/functions.js";
import { gpuView } from "tprof/views/gpu.js";
import { hotspotsView } from "tprof/views/hotspots.js";
import { ioView } from "tprof/views/io.js";
import { memoryView } from "tprof/views/memory.js";
import { mpiView } from "tprof/views/mpi.js";
import { openmpView } from "tprof/views/openmp.js";
import { overviewView } from "tprof/views/overview.js";
import { resultsView } from "tprof/views/results.js";
import { runView } from "tprof/views/run.js";
import { timelineView } from "tprof/views/timeline.js";
import { waitsView } from "tprof/views/waits.js";
import { noDataCard } from "tprof/widgets/cards.js";
import { hideTip } from "tprof/widgets/tip.js";

/** @import { Index } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Row } from "tprof/report.js" */
/** @typedef {{name: string, title: string, draw: (run: Run) => Promise<Child[]>}} View */

/** @type {View[]} A view of one command has that command's name. */
const VIEWS = [
    { name: "compare", title: "Compare", draw: compareView },
    { name: "overview", title: "Overview", draw: overviewView },
    { name: "timeline", title: "Timeline", draw: timelineView },
    { name: "functions", title: "Functions", draw: functionsView },
    { name: "waits", title: "Waits", draw: waitsView },
    { name: "mpi", title: "MPI", draw: mpiView },
    { name: "omp", title: "OpenMP", draw: openmpView },
    { name: "io", title: "I/O", draw: ioView },
    { name: "hotspots", title: "Hot spots", draw: hotspotsView },
    { name: "memory", title: "Heap", draw: memoryView },
    { name: "gpu", title: "GPU", draw: gpuView },
    { name: "run", title: "Run", draw: runView },
];

const header = h("header");
const main = h("main", { id: "view", tabindex: -1 });
let drawings = 0;

/** @param {Child[]} middle */
function topBar(...middle) {
    const logo = h("span", { class: "logo", "aria-hidden": "true" }, h("i"), h("i"), h("i"));
    return h(
        "div",
        { class: "top" },
        h("span", { class: "brand" }, logo, "tprof"),
        middle,
        button("◐", switchTheme, { class: "theme", "aria-label": "Switch between light and dark" }),
    );
}

/**
 * @param {Run} run
 * @param {Row} info
 */
function describe(run, info) {
    const size = [
        seconds(info.elapsed_s ?? 0),
        plural(info.rank_count, "rank"),
        plural(info.thread_count, "thread"),
        plural(info.host_count, "host"),
        run.about.result,
    ];
    const command = info.command ?? run.about.result;
    return h(
        "div",
        { class: "about" },
        h("h1", { title: command }, command),
        h("p", {}, size.join(" · ")),
    );
}

/**
 * @param {Run} run
 * @param {View} view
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
 * @param {View[]} views
 * @param {View} current
 * @param {Row} info
 */
function drawHeader(run, views, current, info) {
    const tabs = views.map(({ name, title }) => {
        const style = run.about.empty.includes(name) && "unused";
        const isCurrent = name === current.name && "page";
        return h("a", { href: linkTo(name), class: style, "aria-current": isCurrent }, title);
    });
    const hadFocus = header.querySelector("nav :focus") !== null;
    fill(
        header,
        topBar(
            describe(run, info),
            views[0].name === "compare" && current.name !== "compare" && runLinks(run, current),
            run.index.served && h("a", { href: serverAddress("/", {}) }, "All results"),
        ),
        h("nav", { "aria-label": "Views" }, tabs),
    );
    if (hadFocus) tabs[views.indexOf(current)].focus();
    document.title = `${current.title} · ${run.about.result} · tprof`;
}

/** @param {Run} run */
function banners(run) {
    const options = Object.entries(run.about.view).filter(([, value]) => value);
    const typed = options.map(([name, value]) => `--${name} ${value}`).join(" ");
    const narrowed = typed && `This report covers a part of the run: ${typed}`;
    return [narrowed, ...run.warnings].map(
        (text) => text && h("p", { class: "banner", role: "note" }, text),
    );
}

/** @param {Index} index */
async function drawReport(index) {
    const drawing = ++drawings;
    const name = readAddress();
    const last = index.runs.length - 1;
    const views = VIEWS.slice(last > 0 ? 0 : 1);
    const view = views.find((each) => each.name === name) ?? views[0];
    const run = new Run(index, numberSetting("run", last) === 0 ? 0 : last);

    main.setAttribute("aria-busy", "true");
    const [info, kinds] = await Promise.all([run.report("info"), run.part("kinds")]);
    run.kinds = new Map(Object.entries(kinds ?? {}));
    run.warnings = info.notes.filter((note) => /^(Incomplete|Not recorded|Warning):/.test(note));
    if (drawing !== drawings) return;
    themeListeners.clear();
    const content = await view.draw(run);
    if (drawing !== drawings) return;

    hideTip();
    drawHeader(run, views, view, info.data);
    fill(main, view.name === "compare" ? [] : banners(run), content);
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

async function start() {
    const index = await part("index");
    followSystemTheme();
    document.querySelector(".loading")?.replaceWith(header, main);
    document.addEventListener("keydown", focusSearch);
    if (index.results) {
        fill(
            header,
            topBar(h("div", { class: "about" }, h("h1", {}, `Results in ${index.folder}`))),
        );
        fill(main, resultsView(index.results));
        main.dataset.view = "results";
        return;
    }
    window.addEventListener("hashchange", () => drawReport(index).catch(showFailure));
    await drawReport(index);
}

start().catch(showFailure);
