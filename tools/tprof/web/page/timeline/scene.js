/* The scene is the state of the timeline: which time and rows are in view, where each row lies,
 * and what is selected or searched for. It keeps that state in the address. */
import { numberSetting, saveSettings, setting } from "tprof/address.js";
import { matches } from "tprof/dom.js";

/** @import { Paths, Span, Timeline, TimelineRow, Window } from "tprof/timeline/model.js" */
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
const NESTED_LANE = 18;
const TALLEST_ROW = 36;
const FEWEST_TICKS = 20;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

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
        this.width = 1000;
        this.scroll = 0;
        /** @type {Span} */
        this.span = whole;
        this.query = setting("find") ?? "";
        /** @type {WeakMap<Paths, {own: Uint8Array, within: Uint8Array}>} */
        this.found = new WeakMap();
        this.shown = new Set(setting("show")?.split(",") ?? ["messages", "waits"]);
        this.rowHeight = clamp(
            numberSetting("height", Math.floor(room / whole.rows.length)),
            1,
            TALLEST_ROW,
        );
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
    }

    /** Calls are nested from the start if all of them fit. */
    openAtFirst() {
        const { rows } = this.whole;
        const lanes = rows.reduce((sum, row) => sum + row.depth + 0.6, 0);
        const asked = setting("open") ?? (lanes * NESTED_LANE <= this.room ? "all" : "none");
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
        return from < to
            ? { from, to, location: this.whole.rowAt.has(location) ? location : null }
            : null;
    }

    layOut() {
        let top = 0;
        this.bands = this.whole.rows.map((base) => {
            const isOpen = this.open.has(base.location);
            const lanes = isOpen ? Math.max(base.depth, this.finestRow(base).depth) : 1;
            const gap = isOpen ? 10 : this.rowHeight >= 14 ? 3 : this.rowHeight >= 5 ? 1 : 0;
            const lane = isOpen ? NESTED_LANE : this.rowHeight - gap;
            const band = { row: base, top, lane, lanes, height: lane * lanes, isOpen };
            top += band.height + gap;
            return band;
        });
        this.height = top;
        this.bandAt = new Map(this.bands.map((band) => [band.row.location, band]));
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
        const end = this.scroll + this.room;
        return this.bands.filter(({ top, height }) => top + height > this.scroll && top < end);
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
        this.selection = selection;
        const times =
            selection && [selection.from, selection.to].map((time) => Number(time.toFixed(10)));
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
        this.changed();
    }

    /** @param {number} factor */
    scaleRows(factor) {
        this.rowHeight = clamp(Math.round(this.rowHeight * factor), 1, TALLEST_ROW);
        saveSettings({ height: this.rowHeight });
        this.layOut();
        this.changed();
    }
}
