/* Selects calls with the keyboard. */
import {
    beginnings,
    callAround,
    callAt,
    compareCalls,
    selectedCall,
} from "tprof/timeline/calls.js";
import { depthOf } from "tprof/timeline/model.js";

/** @import { Call } from "tprof/timeline/model.js" */
/** @import { Scene, Selection } from "tprof/timeline/scene.js" */

export class Picker {
    /** @param {Scene} scene */
    constructor(scene) {
        this.scene = scene;
        /** @type {{selection: Selection | null, time: number, depth: number} | null} */
        this.last = null;
    }

    /** The band of the selection, or else the first in view. */
    band() {
        const { scene } = this;
        const bands = scene.visibleBands();
        return bands.find(({ row }) => row.location === scene.selection?.location) ?? bands[0];
    }

    /** The time and the depth from which the keys go on, if a call in view is selected. */
    place() {
        const { scene, last } = this;
        const { selection, span } = scene;
        if (selection?.location !== this.band().row.location) return null;

        const [from, to] = [Math.max(selection.from, span.from), Math.min(selection.to, span.to)];
        if (from > to) return null;
        if (last?.selection === selection && from <= last.time && last.time <= to) return last;
        const call = selectedCall(scene, selection);
        return { selection, time: (from + to) / 2, depth: call ? depthOf(call) : 1 };
    }

    /**
     * @param {Call} call
     * @param {number} time
     */
    pick(call, time) {
        const { scene } = this;
        scene.select(call);
        this.last = { selection: scene.selection, time, depth: depthOf(call) };
        if (time < scene.span.from || time > scene.span.to)
            scene.pan(time - (scene.span.from + scene.span.to) / 2);
        scene.reveal(call.location);
    }

    /** Picks the innermost call in the middle of the view, or else the first that begins in view. */
    pickInView() {
        const { scene } = this;
        const { from, to } = scene.span;
        for (const { row } of [this.band(), ...scene.visibleBands()]) {
            const finest = scene.finestRow(row);
            const [first] = beginnings(finest, from, 1);
            const middle = callAt(scene, row, (from + to) / 2, null);
            if (middle) return this.pick(middle, (from + to) / 2);
            if (first && first.from < to)
                return this.pick(
                    callAround(finest, first.segment, first.path),
                    Math.max(from, first.from),
                );
        }
    }

    /**
     * Picks the next call of the row, or the one before. In nested calls it stays at one depth.
     * @param {1 | -1} direction
     */
    step(direction) {
        const { scene } = this;
        const place = this.place();
        if (!place?.selection) return this.pickInView();

        const band = this.band();
        const row = scene.finestRow(band.row);
        const present = { ...row.timeline.fit(place.selection), location: row.location };
        const start =
            band.isOpen || direction < 0 ? present.from : Math.max(present.from, scene.span.from);
        for (const { segment, path, from } of beginnings(row, start, direction)) {
            const depth = row.timeline.paths.depths[path];
            if (band.isOpen && depth !== place.depth) continue;
            const call = callAround(row, segment, path);
            if (direction * compareCalls(call, present) <= 0) continue;
            const time = (from + Math.min(call.to, from + scene.length)) / 2;
            const known = call.to > from ? callAt(scene, band.row, time, depth) : null;
            return this.pick(known ?? call, time);
        }
        /* The server's detail ends here. Moving the view brings more of it. */
        if (row !== band.row) scene.pan((direction * scene.length) / 2);
    }

    /**
     * Picks the call below the selected one, or above it: in the next lane, or else in the next row.
     * @param {1 | -1} direction
     */
    climb(direction) {
        const { scene } = this;
        const place = this.place();
        if (!place) return this.pickInView();

        const { time, depth } = place;
        const own = this.band();
        const nested =
            own.isOpen && depth + direction > 0 && callAt(scene, own.row, time, depth + direction);
        if (nested) return this.pick(nested, time);
        for (let i = scene.bands.indexOf(own) + direction; scene.bands[i]; i += direction) {
            const { row, isOpen } = scene.bands[i];
            const call = callAt(scene, row, time, isOpen && direction > 0 ? 1 : null);
            if (call) return this.pick(call, time);
        }
    }
}
