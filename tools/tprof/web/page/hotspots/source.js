/* The source of the hottest functions, with the time of each line and the loops around it. */
import { linkTo, numberSetting, saveSettings, setting } from "tprof/address.js";
import { choice, fill, h, tableHead } from "tprof/dom.js";
import { seconds } from "tprof/format.js";
import { shortName } from "tprof/names.js";
import { card, figure } from "tprof/widgets/cards.js";
import { nameElement } from "tprof/widgets/name.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Source } from "tprof/types/hotspots.js" */
/** @import { Loop } from "tprof/types/loops.js" */
/** @import { Table } from "tprof/types/report.js" */
/** @typedef {{source: Source, line: number}} Place */

/** How strongly the hottest line is coloured. */
const MOST_HEAT_PERCENT = 55;

/** @param {Loop} loop */
function colourOf({ verdict, innermost }) {
    if (verdict === null || !innermost) return "var(--muted)";
    return verdict === "scalar" ? "var(--poor)" : "var(--good)";
}

/**
 * Makes a bar for each loop around a line, the outermost first.
 * @param {Loop[]} loops
 * @param {number} line
 */
function loopBars(loops, line) {
    const around = loops.filter(
        (loop) => Number(loop.first_line) <= line && line <= Number(loop.last_line),
    );
    const stripes = around.map((loop) => `${colourOf(loop)} 0 3px, transparent 0 6px`);
    const layers = stripes.map(
        (stripe, i) =>
            `linear-gradient(to right, ${stripe}) ${12 + 6 * i}px 0 / 6px 100% no-repeat`,
    );
    const style = `padding: 0 0 0 ${12 + 6 * around.length}px; background: ${layers.join() || "none"}`;
    return h("td", { style, "data-loops": around.length });
}

/**
 * @param {Table<Loop>} table
 * @param {Loop} loop
 */
function loopLabel(table, loop) {
    const verdict = loop.innermost ? (loop.verdict ?? "unknown") : "outer";
    const width = loop.innermost && loop.vector_bits ? `, ${loop.vector_bits} bits` : "";
    return h(
        "span",
        { class: "hint loop", style: `margin-left: 2em; color: ${colourOf(loop)}` },
        `${verdict} loop${width}, `,
        figure(table, loop)("total_s"),
    );
}

/**
 * The line with most time of its own, or else with most in what it calls.
 * @param {Source[]} sources
 * @returns {Place | undefined}
 */
function hottestPlace(sources) {
    const lines = sources.flatMap((source) => source.lines.map((own) => ({ source, ...own })));
    return lines.sort((a, b) => b.self_s - a.self_s || b.total_s - a.total_s)[0];
}

/** @param {Run} run */
function whyNoSource({ index }) {
    if (index.has_source)
        return "The hottest functions have no line information. Build the program with -g.";
    return index.served
        ? "Source files lie outside the results, so the server shows them only with tprof serve --source."
        : "The page was written with --no-source.";
}

export class SourcePanel {
    /**
     * @param {Run} run
     * @param {Source[]} sources
     * @param {Table<Loop>} loops
     */
    constructor(run, sources, loops) {
        const name = setting("source");
        this.sources = sources;
        this.loops = loops;
        this.element = h("div", { class: "stack", tabindex: -1, "data-wanted": name !== null });

        const readable = sources.find(({ lines }) => lines.some(({ text }) => text !== null));
        const place =
            name === null
                ? hottestPlace(this.partsOf(readable ?? sources[0]))
                : (this.findLine(name, setting("file"), numberSetting("line", 0), true) ??
                  hottestPlace(sources.filter((source) => source.function === name)));
        const absent = name !== null && `This page has no source of ${name} for this run.`;
        const hint = (sources.length > 0 && absent) || whyNoSource(run);
        if (place) this.draw(place);
        else fill(this.element, card("Source", { id: "source", hint }));
    }

    /**
     * A function has an excerpt for each file that it has lines in. Each program of a run has a main.
     * @param {{function: string, defined_in: string | null} | undefined} routine
     */
    partsOf(routine) {
        return this.sources.filter(
            (each) => each.function === routine?.function && each.defined_in === routine.defined_in,
        );
    }

    /**
     * @param {string} name
     * @param {string | null} file in which it is defined
     */
    findFunction(name, file) {
        return hottestPlace(this.partsOf({ function: name, defined_in: file }));
    }

    /**
     * @param {string} name of the function whose excerpt is preferred
     * @param {string | null} file
     * @param {number | null} line
     * @param {boolean} needsName
     * @returns {Place | undefined}
     */
    findLine(name, file, line, needsName = false) {
        const timeIn = (/** @type {Source} */ { lines }) =>
            lines.find((own) => own.line === line)?.total_s;
        const holders = this.sources.filter(
            (each) => each.file === file && timeIn(each) !== undefined,
        );
        /* A library's function has the lines that call it, but only its own part of their time. */
        const source = needsName
            ? holders.find((each) => each.function === name)
            : holders.sort(
                  (a, b) =>
                      Number(timeIn(b)) - Number(timeIn(a)) ||
                      Number(b.function === name) - Number(a.function === name),
              )[0];
        return source && { source, line: Number(line) };
    }

    /**
     * Makes `content` a link to a place, if the page has that.
     * @param {Place | undefined} place
     * @param {Child} content
     */
    link(place, content) {
        if (!place) return content;
        const { function: source, file } = place.source;
        const href = linkTo("hotspots", { source, file, line: String(place.line) });
        const link = h("a", { href, class: "marked" }, content);
        link.addEventListener("click", (event) => {
            event.preventDefault();
            this.choose(place);
            this.element.focus({ preventScroll: true });
            this.element.scrollIntoView({ block: "nearest" });
        });
        return link;
    }

    /** @param {Place} place */
    choose(place) {
        saveSettings({ source: place.source.function, file: place.source.file, line: place.line });
        this.draw(place);
    }

    /** @param {Source} source */
    loopsIn({ function: name, file }) {
        const ofFile = this.loops.rows.filter((loop) => loop.file === file);
        const own = ofFile.filter((loop) => loop.function === name);
        return (own.length > 0 ? own : ofFile).sort(
            (a, b) => Number(a.first_line) - Number(b.first_line),
        );
    }

    /** @param {Place} place */
    rows({ source, line: chosen }) {
        const { lines } = source;
        const loops = this.loopsIn(source);
        const most = lines.reduce((a, line) => Math.max(a, line.total_s), 0) || 1;
        const time = (/** @type {string} */ key, /** @type {number} */ value) =>
            h("td", { "data-time": key }, value > 0 && seconds(value));
        return lines.flatMap((line, i) => [
            i > 0 &&
                line.line > lines[i - 1].line + 1 &&
                h("tr", {}, h("td", { colspan: 4 }), h("td", { class: "code" }, "⋯")),
            h(
                "tr",
                {
                    class: "warm",
                    style: `--heat: ${(MOST_HEAT_PERCENT * line.total_s) / most}%`,
                    "data-line": line.line,
                    "aria-current": line.line === chosen && "true",
                },
                time("self_s", line.self_s),
                time("total_s", line.total_s),
                h("td", { class: "hint" }, String(line.line)),
                loopBars(loops, line.line),
                h(
                    "td",
                    { class: "code" },
                    line.text,
                    loops
                        .filter((loop) => loop.first_line === line.line)
                        .map((loop) => loopLabel(this.loops, loop)),
                ),
            ),
        ]);
    }

    /** @param {Source} source */
    fileChoice(source) {
        const parts = this.partsOf(source);
        /** @type {[string, string][]} */
        const files = parts.map(({ file }) => [file, shortName(file)]);
        const chosen = (/** @type {string} */ file) => {
            const place = hottestPlace(parts.filter((part) => part.file === file));
            if (place) this.choose(place);
            this.element.querySelector("button[aria-pressed=true]")?.closest("button")?.focus();
        };
        return parts.length > 1 && choice("File", files, source.file, chosen);
    }

    /** @param {Place} place */
    draw(place) {
        const { function: name, file, note } = place.source;
        const head = tableHead(["Own", "Total", "Line", "Loop", file], [4]);
        const table = h("table", { class: "source" }, head, h("tbody", {}, this.rows(place)));
        const scroller = h("div", { class: "scrolls", tabindex: 0 }, table);
        const hint =
            note ??
            "Total includes what a line calls. Choose a function, loop or line for its source.";
        const title = nameElement(name, {
            before: h("span", {}, place.source.calling_lines ? "Lines that call " : "Source of "),
        });
        const tools = this.fileChoice(place.source);
        fill(this.element, card(title, { hint, tools, id: "source" }, scroller));

        /* The first card has no size until the view is on the page. */
        const observer = new ResizeObserver(() => {
            const row = table.querySelector("tr[aria-current]");
            if (row instanceof HTMLElement)
                scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
            observer.disconnect();
        });
        observer.observe(scroller);
    }
}
