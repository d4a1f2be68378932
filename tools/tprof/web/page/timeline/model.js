/* Decodes the timeline's data, which timeline.c and overlays.c write. Each row has a track (track.js).
 * In the gaps of a summed run, a row has the shares of its paths in the run's totals. */
import { colourName } from "tprof/theme.js";
import { overlap, Track } from "tprof/timeline/track.js";

/**
 * @typedef {object} SegmentsJson
 * @property {number | null} slice ticks in each slice, or null if the track is exact
 * @property {number[]} segments pairs of a length, in slices or ticks, and a value, 0 for none
 */

/**
 * @typedef {SegmentsJson & {stretches?: (SegmentsJson & {from: number, to: number})[]}} TrackJson
 *     a track with gaps has its segments in `stretches`
 */

/**
 * @typedef {{path: number, from: number, to: number, began_earlier: boolean, goes_on: boolean}}
 *     CallJson a call with its own times, in ticks. It may go on in a gap on either side.
 */

/**
 * @typedef {object} EndingJson of a thread whose events stop before it has ended
 * @property {"died" | "running" | "stopped" | "unknown" | "cut"} reason
 * @property {number} time
 * @property {number} since from when the last of `calls` is the innermost
 * @property {CallJson[]} calls those that are open then, outermost first; of a very deep stack,
 *     only the outer ones and the innermost
 */

/**
 * @typedef {TrackJson & {location: number, rank: number, thread: number, name: string,
 *     device: boolean, is_rank: boolean, long_calls: CallJson[], ending?: EndingJson,
 *     shares?: number[][]}} RowJson its values are call paths.
 *     For each of the timeline's `slices`, `shares` has pairs of a path and its SHARE_PARTS.
 */

/**
 * @typedef {object} FirstCallsJson of one function
 * @property {number} total with the later ones
 * @property {number[]} items four numbers each: the location, the path, the ticks from the
 *     beginning of the call before it, and its length
 */

/**
 * @typedef {object} TimelineJson
 * @property {number} ticks_per_second
 * @property {number} length of the run, in ticks
 * @property {number} from ticks
 * @property {number} to
 * @property {number} hidden_rows
 * @property {{name: string, kind: string}[]} functions
 * @property {number[]} paths a pair of parent and function for each call path, from path 1 on
 * @property {RowJson[]} rows
 * @property {FirstCallsJson[]} first_calls empty if the rows have every call
 * @property {number} unsearched the functions for whose first calls there is no room
 * @property {{from: number, to: number, is_drawn: boolean}[]} windows when all rows of a summed
 *     run have single events; the rows may have no room for some
 * @property {{from: number, to: number}[]} slices those of the totals
 * @property {(TrackJson & {location: number})[]} waits their values count `causes` from 1
 * @property {{kind: string, rank: number | null}[]} causes
 * @property {number} wait_count the number of waits in the whole run
 * @property {number} kept_waits the number of those, the longest ones, that `waits` holds
 * @property {TrackJson | null} critical_path its values are locations, plus 1
 * @property {{total: number, items: number[]}} messages five numbers each: the sender's location
 *     and ticks since `from`, the receiver's location, the ticks on the way, and the bytes
 */

/** @typedef {{from: number, to: number}} Span in seconds */
/** @typedef {{sender: number, sent: number, receiver: number, received: number, bytes: number}} Message */
/** @typedef {Span & {isDrawn: boolean}} Window */
/** @typedef {Span & {shares: {path: number, share: number}[]}} SummedSlice a row's, of the totals */

/**
 * @typedef {object} Call
 * @property {number} from
 * @property {number} to
 * @property {number} location
 * @property {Paths} paths
 * @property {number} path
 * @property {number} [slice] it is no single call, but a run of slices that are this long
 * @property {boolean} [beganEarlier] its beginning is not known
 * @property {boolean} [goesOn] its end is not known
 * @property {boolean} [isUnfinished] it was open at its row's ending
 */

const SHARE_PARTS = 100000;

/** @param {Call} call */
export function nameOf({ paths, path }) {
    return paths.functions[path].name;
}

/** @param {Call} call */
export function depthOf({ paths, path }) {
    return paths.depths[path];
}

/** Call paths. Path 0 is outside any call, and a parent's number is lower than its child's. */
export class Paths {
    /** @param {TimelineJson} json */
    constructor({ paths, functions }) {
        const list = functions.map(({ name, kind }) => ({
            name,
            kind,
            colour: colourName(kind, name),
        }));
        this.parents = new Uint32Array(paths.length / 2 + 1);
        this.depths = new Uint32Array(this.parents.length);
        this.functions = [{ name: "", kind: "", colour: "" }];
        for (let path = 1; path < this.parents.length; path++) {
            this.parents[path] = paths[2 * path - 2];
            this.depths[path] = this.depths[this.parents[path]] + 1;
            this.functions.push(list[paths[2 * path - 1]]);
        }
        /** @type {Uint32Array[]} */
        this.levels = [];
    }

    /**
     * For each path, its ancestor at a depth, counted from 1; or 0 if it is not that deep.
     * @param {number} depth
     */
    atDepth(depth) {
        if (!this.levels[depth]) {
            const level = (this.levels[depth] = new Uint32Array(this.parents.length));
            for (let path = 1; path < level.length; path++) {
                level[path] = this.depths[path] === depth ? path : level[this.parents[path]];
            }
        }
        return this.levels[depth];
    }

    /**
     * The calls that begin where one path follows another, outermost first.
     * @param {number} before
     * @param {number} path
     */
    entered(before, path) {
        const entered = [];
        while (path !== before) {
            if (before > path) {
                before = this.parents[before];
            } else {
                entered.unshift(path);
                path = this.parents[path];
            }
        }
        return entered;
    }

    /**
     * Returns the names of a path's functions, outermost first.
     * @param {number} path
     */
    names(path) {
        const names = [];
        for (; path !== 0; path = this.parents[path]) names.unshift(this.functions[path].name);
        return names;
    }
}

/** The row of one thread or one device. */
export class TimelineRow {
    /**
     * @param {RowJson} json
     * @param {Timeline} timeline
     * @param {Track} track
     */
    constructor(json, timeline, track) {
        this.timeline = timeline;
        this.track = track;
        this.location = json.location;
        this.isFirstThread = json.thread === 0;
        this.isDevice = json.device;

        this.processName = `${json.is_rank ? "Rank" : "Process"} ${json.rank}`;
        this.threadName = json.device ? json.name : `thread ${json.thread}`;

        const { paths, rate } = timeline;
        /** @type {(call: CallJson) => Call} */
        const decode = (call) => ({
            from: call.from / rate,
            to: call.to / rate,
            location: json.location,
            paths,
            path: call.path,
            beganEarlier: call.began_earlier,
            goesOn: call.goes_on,
        });
        this.longCalls = json.long_calls.map(decode);
        /** Only the rows of the whole run's timeline have one. */
        this.ending = json.ending && {
            reason: json.ending.reason,
            time: json.ending.time / rate,
            since: json.ending.since / rate,
            calls: json.ending.calls.map((call) => ({ ...decode(call), isUnfinished: true })),
        };
        this.depth = track.values.reduce(
            (a, path) => Math.max(a, paths.depths[path]),
            Math.max(1, ...(this.ending?.calls.map(depthOf) ?? [])),
        );
        /** @type {Track | null} */
        this.waits = null;
        /** @type {SummedSlice[]} only the rows of the whole run's timeline have any */
        this.slices = (json.shares ?? []).map((pairs, slice) => {
            const shares = [];
            for (let i = 0; i < pairs.length; i += 2)
                shares.push({ path: pairs[i], share: pairs[i + 1] / SHARE_PARTS });
            const { from, to } = timeline.slices[slice];
            return { from, to, shares };
        });
    }

    /**
     * Visits what lies within a span, and in the gaps of a track, of each of the row's slices.
     * @param {Span} span
     * @param {Track} track the row's own, or a finer one
     * @param {(slice: SummedSlice, from: number, to: number) => void} visit
     */
    eachSummed(span, track, visit) {
        const { slices } = this;
        let first = 0;
        for (const gap of track.gapsIn(span)) {
            while (first < slices.length && slices[first].to <= gap.from) first++;
            for (let i = first; i < slices.length && slices[i].from < gap.to; i++)
                visit(
                    slices[i],
                    Math.max(slices[i].from, gap.from),
                    Math.min(slices[i].to, gap.to),
                );
        }
    }

    get title() {
        return `${this.processName}, ${this.threadName}`;
    }
}

export class Timeline {
    /** @param {TimelineJson} json */
    constructor(json) {
        const rate = json.ticks_per_second;
        this.rate = rate;
        this.tick = 1 / rate;
        this.runLength = json.length / rate;
        this.from = json.from / rate;
        this.to = json.to / rate;
        this.hiddenRows = json.hidden_rows;
        this.paths = new Paths(json);
        /** @type {Window[]} */
        this.windows = json.windows.map(({ from, to, is_drawn: isDrawn }) => ({
            from: from / rate,
            to: to / rate,
            isDrawn,
        }));
        this.slices = json.slices.map(({ from, to }) => ({ from: from / rate, to: to / rate }));
        this.rows = json.rows.map((row) => new TimelineRow(row, this, new Track(row, json)));
        this.rowAt = new Map(this.rows.map((row) => [row.location, row]));
        this.unsearched = json.unsearched;
        this.firstCalls = json.first_calls.map(({ total, items }) => {
            /** @type {Call[]} */
            const calls = [];
            for (let i = 0, ticks = 0; i < items.length; i += 4) {
                ticks += items[i + 2];
                const [from, to] = [ticks / rate, (ticks + items[i + 3]) / rate];
                calls.push({ from, to, location: items[i], paths: this.paths, path: items[i + 1] });
            }
            return { total, calls };
        });

        this.causes = json.causes;
        this.waitCount = json.wait_count;
        this.keptWaits = json.kept_waits;
        for (const waits of json.waits) {
            const row = this.rowAt.get(waits.location);
            if (row) row.waits = new Track(waits, json);
        }
        this.criticalPath = json.critical_path && new Track(json.critical_path, json);

        const { total, items } = json.messages;
        this.messageCount = total;
        /** @type {Message[]} */
        this.messages = [];
        for (let i = 0; i < items.length; i += 5) {
            const [sender, start, receiver, ticks, bytes] = items.slice(i, i + 5);
            const sent = (json.from + start) / rate;
            this.messages.push({ sender, sent, receiver, received: sent + ticks / rate, bytes });
        }
    }

    /**
     * Cuts a span to this timeline, and rounds it to ticks as --from and --to do.
     * @param {Span} span
     * @returns {Span}
     */
    fit(span) {
        const [from, to] = [span.from, span.to].map((time) =>
            Math.max(this.from, Math.min(this.to, Math.round(time * this.rate) / this.rate)),
        );
        return { from, to };
    }

    /** @param {Span} span */
    lacksWindowIn(span) {
        return this.windows.some((window) => !window.isDrawn && overlap(window, span));
    }

    /** @param {Span} span */
    covers({ from, to }) {
        return this.from <= from + this.tick && this.to >= to - this.tick;
    }
}
