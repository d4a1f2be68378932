/* The scene is the state of the timeline: which time and rows are in view, where each row lies,
 * and what is selected or searched for. It keeps that state in the address. */
import { numberSetting, saveSettings, setting } from "tprof/address.js";
import { matches } from "tprof/dom.js";

/** @import { Call, Paths, Span, Timeline, TimelineRow, Window } from "tprof/timeline/model.js" */
/** @typedef {Span & {location: number | null}} Selection its location is null for all rows */

/**
 * @typedef {object} Band the horizontal strip in which a row is drawn
 * @property {TimelineRow} row
 * @property {number} top in pixels from the top of the first band
 * @property {number} lane the height of a lane, which is one line of calls
 * @property {number} lanes an open band has one lane for each depth of calls, and another has one
 * @property {number} height
 * @property {boolean} isOpen
 */

/** In pixels: the width of the rows' labels on the left, and the height of the ruler on top. */
export const GUTTER = 132;
export const RULER = 26;
export const TEXT_HEIGHT = 13;
/** The width of the column on the right, in which the unfinished calls of a run stand. */
const ENDINGS_WIDTH = 168;
const NESTED_LANE = 18;
const NESTED_GAP = 10;
const TALLEST_LANE = 180;
const TALLEST_ROW = 360;
const FEWEST_TICKS = 20;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * Rounds down to whole pixels of the screen, so that all rows come out equally high.
 * @param {number} height
 */
function inWholePixels(height) {
    return Math.max(1, Math.floor(height * devicePixelRatio + 0.01)) / devicePixelRatio;
}

export class Scene {
    /**
     * @param {Timeline} whole the timeline of the whole run
     * @param {number} room the most pixels of height that the rows may take
     * @param {boolean} isServed
     */
    constructor(whole, room, isServed) {
        this.whole = whole;
        /** @type {Window[]} those whose calls can be shown */
        this.windows = whole.windows.filter(({ isDrawn }) => isDrawn || isServed);
        /** @type {Timeline | null} a finer part, from the server */
        this.detail = null;
        this.room = room;
        /** Where the time in view ends. The column of endings, if there is one, follows. */
        this.width = 1000;
        this.endingsWidth = whole.rows.some((row) => row.ending) ? ENDINGS_WIDTH : 0;
        this.scroll = 0;
        /** @type {Span} */
        this.span = whole;
        this.query = setting("find") ?? "";
        /** @type {WeakMap<Paths, {own: Uint8Array, within: Uint8Array}>} */
        this.found = new WeakMap();
        this.shown = new Set(setting("show")?.split(",") ?? ["messages", "waits"]);
        /** The height that was asked for, or 0 if the rows are to fill the room. */
        this.askedHeight = clamp(numberSetting("height", 0), 0, TALLEST_ROW);
        this.rowHeight = 1;
        this.open = this.openAtFirst();
        /** @type {Band[]} */
        this.bands = [];
        /** @type {Map<number, Band>} */
        this.bandAt = new Map();
        this.height = 0;
        /** @type {Selection | null} */
        this.selection = this.selectedAtFirst();
        /** @type {() => void} called after every change */
        this.changed = () => {};
        this.setSpan(numberSetting("from", whole.from), numberSetting("to", whole.to));
        this.layOut();
        this.scroll = this.fitScroll(this.bandAt.get(numberSetting("row", -1))?.top ?? 0);
    }

    /** Calls are nested from the start if all of them fit, unless only .application calls any. */
    openAtFirst() {
        const { rows } = this.whole;
        const lanes = rows.reduce((sum, row) => sum + row.depth + 0.6, 0);
        const isDeep =
            rows.some(({ depth }) => depth > 2) ||
            !this.whole.paths.functions.some(({ kind }) => kind === "root");
        const asked =
            setting("open") ?? (isDeep && lanes * NESTED_LANE <= this.room ? "all" : "none");
        return new Set(
            asked === "all"
                ? rows.map((row) => row.location)
                : asked
                      .split(",")
                      .map(Number)
                      .filter((location) => location >= 0),
        );
    }

    selectedAtFirst() {
        const [from, to, location] = (setting("select") ?? "").split(",").map(Number);
        const span = this.whole.fit({ from, to });
        const isOnRow = this.whole.rowAt.has(location);
        return span.from < span.to || (isOnRow && from === to)
            ? { ...span, location: isOnRow ? location : null }
            : null;
    }

    /**
     * The greatest height of a row with which all rows fit the room.
     * @param {number[]} depths of the open rows
     */
    fillingHeight(depths) {
        const folded = this.whole.rows.length - depths.length;
        const lanes = depths.reduce((sum, depth) => sum + depth, 0);
        const room = this.room - depths.length * NESTED_GAP;
        const even = room / (folded + lanes);
        if (even >= NESTED_LANE) return Math.min(even, lanes > 0 ? TALLEST_LANE : TALLEST_ROW);
        return folded > 0 ? (room - lanes * NESTED_LANE) / folded : NESTED_LANE;
    }

    /** The row at the top stays there. */
    layOut() {
        const first = this.visibleBands().at(0);
        const { rows } = this.whole;
        const depths = rows.map((row) =>
            this.open.has(row.location) ? Math.max(row.depth, this.finestRow(row).depth) : 0,
        );
        this.rowHeight = inWholePixels(
            this.askedHeight || this.fillingHeight(depths.filter(Boolean)),
        );
        const nested = inWholePixels(clamp(this.rowHeight, NESTED_LANE, TALLEST_LANE));
        const between = this.rowHeight >= 14 ? 3 : this.rowHeight >= 5 ? 1 : 0;
        let top = 0;

        this.bands = rows.map((row, i) => {
            const [isOpen, lanes] = [depths[i] > 0, depths[i] || 1];
            const gap = isOpen ? inWholePixels(NESTED_GAP) : between && inWholePixels(between);
            const lane = isOpen ? nested : this.rowHeight - gap;
            const band = { row, top, lane, lanes, height: lane * lanes, isOpen };
            top += band.height + gap;
            return band;
        });
        this.height = top;
        this.bandAt = new Map(this.bands.map((band) => [band.row.location, band]));

        const now = first && this.bandAt.get(first.row.location);
        if (now)
            this.scroll = this.fitScroll(
                now.top + Math.min(this.scroll - first.top, now.height - 1),
            );
    }

    /** @param {number} scroll */
    fitScroll(scroll) {
        return clamp(scroll, 0, Math.max(0, this.height - this.room));
    }

    /** @param {number} scroll in pixels from the top of the first band */
    scrollTo(scroll) {
        this.scroll = this.fitScroll(scroll);
        this.saveRow();
        this.changed();
    }

    saveRow() {
        saveSettings({ row: this.scroll > 0 ? this.visibleBands()[0].row.location : null });
    }

    /**
     * Scrolls to a row, unless it is in view.
     * @param {number} location
     */
    reveal(location) {
        const band = this.bandAt.get(location);
        if (band && (band.top < this.scroll || band.top + band.height > this.scroll + this.room))
            this.scrollTo(band.top - Math.max(0, this.room - band.height) / 3);
    }

    /** @param {number} room */
    resize(room) {
        this.room = room;
        this.layOut();
        this.changed();
    }

    /**
     * Returns the server's finer version of a row if that covers the span, and else the row itself.
     * @param {TimelineRow} row
     * @param {Span} span
     */
    finestRow(row, span = this.span) {
        const finer = this.detail?.covers(span) ? this.detail.rowAt.get(row.location) : null;
        if (!finer) return row;
        const isFiner = finer.track.sliceIn(span) <= row.track.sliceIn(span);
        return isFiner || row.timeline.lacksWindowIn(span) ? finer : row;
    }

    /** The timeline whose messages and critical path are drawn. */
    get bestTimeline() {
        return this.detail?.covers(this.span) ? this.detail : this.whole;
    }

    visibleBands() {
        const [start, end] = [this.scroll + 0.01, this.scroll + this.room];
        return this.bands.filter(({ top, height }) => top + height > start && top < end);
    }

    get length() {
        return this.span.to - this.span.from;
    }

    get isWhole() {
        return this.length >= (this.whole.to - this.whole.from) * 0.999999;
    }

    get secondsPerPixel() {
        return this.length / (this.width - GUTTER);
    }

    /** @param {number} time */
    xOf(time) {
        return GUTTER + (time - this.span.from) / this.secondsPerPixel;
    }

    /** @param {number} x */
    timeAt(x) {
        return clamp(
            this.span.from + (x - GUTTER) * this.secondsPerPixel,
            this.span.from,
            this.span.to,
        );
    }

    /** @param {Band} band */
    yOf(band) {
        return RULER + band.top - this.scroll;
    }

    /**
     * Marks the call paths that match the search: in `own` those whose last function matches, and
     * in `within` those of which any function does.
     * @param {Paths} paths
     */
    search(paths) {
        let found = this.found.get(paths);
        if (!found) {
            const own = Uint8Array.from(paths.functions, ({ name }, path) =>
                Number(path > 0 && matches(name, this.query)),
            );
            const within = own.slice();
            for (let path = 1; path < own.length; path++)
                within[path] |= within[paths.parents[path]];
            this.found.set(paths, (found = { own, within }));
        }
        return found;
    }

    /** The first calls of each function that the search finds, if the rows lack some calls. */
    foundFirstCalls() {
        const { own } = this.search(this.whole.paths);
        return this.query.trim()
            ? this.whole.firstCalls.filter(({ calls }) => own[calls[0].path])
            : [];
    }

    /**
     * The found calls in view that their rows may not show, and that are drawn over them.
     * @returns {Call[]}
     */
    markedCalls() {
        const { from, to } = this.span;
        return this.foundFirstCalls().flatMap(({ calls }) =>
            calls.filter((call) => {
                const row =
                    call.to >= from && call.from <= to && this.whole.rowAt.get(call.location);
                return row && !this.finestRow(row).track.isExactAt(Math.max(from, call.from));
            }),
        );
    }

    /** @type {(from: number, to: number) => void} */
    setSpan(from, to) {
        const { whole } = this;
        const length = Math.min(
            whole.to - whole.from,
            Math.max(to - from, FEWEST_TICKS * whole.tick),
        );
        const start = clamp(from, whole.from, whole.to - length);
        this.span = { from: start, to: start + length };
    }

    /** @type {(from: number, to: number) => void} */
    show(from, to) {
        this.setSpan(from, to);
        const [start, end] = [this.span.from, this.span.to].map((time) =>
            this.isWhole ? null : Number(time.toFixed(10)),
        );
        saveSettings({ from: start, to: end });
        this.changed();
    }

    /**
     * @param {number} factor a factor above 1 zooms in
     * @param {number} time the time that stays in its place
     */
    zoom(factor, time = (this.span.from + this.span.to) / 2) {
        const kept = Math.max(1 / factor, (FEWEST_TICKS * this.whole.tick) / this.length);
        this.show(time - (time - this.span.from) * kept, time + (this.span.to - time) * kept);
    }

    /** @param {number} seconds */
    pan(seconds) {
        this.show(this.span.from + seconds, this.span.to + seconds);
    }

    /**
     * Shows a span with a margin on each side.
     * @param {Span} span
     */
    zoomTo({ from, to }) {
        this.show(from - (to - from) * 0.1, to + (to - from) * 0.1);
    }

    /** @param {Selection | null} selection */
    select(selection) {
        this.selection = selection && {
            ...this.whole.fit(selection),
            location: selection.location,
        };
        const times =
            this.selection &&
            [this.selection.from, this.selection.to].map((time) => Number(time.toFixed(10)));
        saveSettings({ select: times && [...times, selection?.location ?? []].flat().join() });
        this.changed();
    }

    /** @param {string} query */
    find(query) {
        this.query = query;
        this.found = new WeakMap();
        saveSettings({ find: query });
        this.changed();
    }

    /** @param {"messages" | "waits" | "path"} mark */
    toggle(mark) {
        if (!this.shown.delete(mark)) this.shown.add(mark);
        saveSettings({ show: [...this.shown].filter((each) => each !== "none").join() || "none" });
        this.changed();
    }

    /** @param {number[]} locations the rows that show their calls nested */
    setOpen(locations) {
        const isAll = locations.length === this.bands.length;
        this.open = new Set(locations);
        saveSettings({ open: isAll ? "all" : locations.join() || "none" });
        this.layOut();
        this.saveRow();
        this.changed();
    }

    /** @param {number} location */
    toggleOpen(location) {
        const others = [...this.open].filter((each) => each !== location);
        this.setOpen(this.open.has(location) ? others : [...others, location]);
    }

    /** @param {number} factor 0 makes the rows fill the room again */
    scaleRows(factor) {
        const isAllOpen = this.bands.every((band) => band.isOpen);
        const [least, most] = isAllOpen ? [NESTED_LANE, TALLEST_LANE] : [1, TALLEST_ROW];
        const height = Math.round(clamp(this.rowHeight, least, most) * factor);
        this.askedHeight = factor && clamp(height, least, most);
        saveSettings({ height: this.askedHeight || null });
        this.layOut();
        this.saveRow();
        this.changed();
    }
}
