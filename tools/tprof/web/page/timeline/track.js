/* A track is a value over time, stored as segments of equal value. An exact track has every change;
 * a reduced track has one value for each slice, which is a fixed length of time. In a summed run a
 * track has only some stretches of time. */

/** @import { Span, TimelineJson, TrackJson } from "tprof/timeline/model.js" */

/** @type {(a: Span, b: Span) => Span | null} */
export function overlap(a, b) {
    const from = Math.max(a.from, b.from);
    const to = Math.min(a.to, b.to);
    return from < to ? { from, to } : null;
}

export class Track {
    /**
     * @param {TrackJson} json
     * @param {TimelineJson} timeline
     */
    constructor(json, { from, to, ticks_per_second: rate }) {
        const stretches = json.stretches ?? [{ ...json, from, to }];
        const [values, edges] = [/** @type {number[]} */ ([]), [from / rate]];
        /** @type {Span[]} where there are no single events; their value is 0 */
        this.gaps = [];
        /** `slice` is the seconds in each of a stretch's slices, or 0 if it is exact. */
        this.stretches = stretches.map((each) => ({
            from: each.from / rate,
            to: each.to / rate,
            slice: (each.slice ?? 0) / rate,
        }));

        const skipTo = (/** @type {number} */ time) => {
            if (time <= edges[values.length]) return;
            this.gaps.push({ from: edges[values.length], to: time });
            values.push(0);
            edges.push(time);
        };
        for (const { from: start, to: end, slice, segments } of stretches) {
            skipTo(start / rate);
            for (let i = 0, ticks = start; i < segments.length; i += 2) {
                ticks += segments[i] * (slice ?? 1);
                values.push(segments[i + 1]);
                edges.push(Math.min(ticks, end) / rate);
            }
        }
        skipTo(to / rate);
        this.values = Uint32Array.from(values);
        /** Segment i lasts from edge i to edge i + 1. */
        this.edges = Float64Array.from(edges);
    }

    /**
     * The seconds in the longest slice to which a span is reduced, or 0 if it is exact.
     * @param {Span} span
     */
    sliceIn(span) {
        return this.stretches.reduce(
            (a, each) => (each.slice > a && overlap(each, span) ? each.slice : a),
            0,
        );
    }

    /** @param {number} time */
    isExactAt(time) {
        return this.stretches.some(({ from, to, slice }) => !slice && from <= time && time <= to);
    }

    /** @param {Span} span */
    gapsIn(span) {
        return this.gaps.flatMap((gap) => overlap(gap, span) ?? []);
    }

    /**
     * The segment that holds a time, or the nearest one.
     * @param {number} time
     */
    find(time) {
        let [low, high] = [0, this.values.length - 1];
        while (low < high) {
            const middle = (low + high) >> 1;
            if (this.edges[middle + 1] <= time) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    /**
     * Visits each stretch of equal value in a span, cut to that span. It skips the value 0.
     * @param {Span} span
     * @param {Uint32Array | null} table replaces each value before they are compared
     * @param {(value: number, from: number, to: number) => void} visit
     */
    each({ from, to }, table, visit) {
        const { values, edges } = this;
        for (let i = this.find(from); i < values.length && edges[i] < to;) {
            const value = table ? table[values[i]] : values[i];
            const begin = Math.max(from, edges[i]);
            do i++;
            while (
                i < values.length &&
                edges[i] < to &&
                (table ? table[values[i]] : values[i]) === value
            );
            if (value !== 0 && edges[i] > begin) visit(value, begin, Math.min(to, edges[i]));
        }
    }

    /**
     * Returns the longest span around a segment in which every value `belongs`.
     * @param {number} segment
     * @param {(value: number) => boolean} belongs
     * @returns {Span}
     */
    around(segment, belongs) {
        let [first, last] = [segment, segment];
        while (first > 0 && belongs(this.values[first - 1])) first--;
        while (last + 1 < this.values.length && belongs(this.values[last + 1])) last++;
        return { from: this.edges[first], to: this.edges[last + 1] };
    }
}
