/* Goes from one call that the search finds to the next. It only ever goes to real calls: those of
 * exact rows, the first calls of each function, and those that the server finds. */
import { count, plural, sentenceOf } from "tprof/format.js";
import { beginnings, callAround, compareCalls } from "tprof/timeline/calls.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */
/** @typedef {{from: number, to: number, location: number}} Place in the order of compareCalls */

/** @type {(time: number) => Place} */
const justBefore = (time) => ({ from: time, to: Infinity, location: 0 });

/** @type {(places: (Place | undefined)[]) => Place | undefined} */
const earliest = (places) =>
    places
        .filter((each) => each !== undefined)
        .sort(compareCalls)
        .at(0);

/**
 * @param {Scene} scene
 * @param {Place} after
 */
function nextInExactRows(scene, after) {
    const { own, within } = scene.search(scene.whole.paths);
    /** @type {Place | undefined} */
    let best;

    for (const row of scene.whole.rows) {
        if (row.track.stretches.every(({ slice }) => slice > 0)) continue;
        for (const { segment, path, from } of beginnings(row, after.from, 1, within)) {
            if (best && from >= best.from) break;
            const call = own[path] && row.track.isExactAt(from) && callAround(row, segment, path);
            if (call && compareCalls(call, after) > 0) best = call;
        }
    }
    return best;
}

/**
 * The next call of which the page knows. `isSure` if it cannot have missed an earlier one.
 * @param {Scene} scene
 * @param {Place} after
 */
function nextInPage(scene, after) {
    const functions = scene.foundFirstCalls();
    const kept = functions.map(({ calls }) => calls.find((call) => compareCalls(call, after) > 0));
    const call = earliest([...kept, nextInExactRows(scene, after)]);
    const horizon = earliest(
        functions.map(({ calls, total }) => (calls.length < total ? calls.at(-1) : undefined)),
    );
    const isWithin = !horizon || (call !== undefined && compareCalls(call, horizon) <= 0);
    return { call, isSure: isWithin && scene.whole.unsearched === 0 };
}

/** @param {Scene} scene */
function fileLimit(scene) {
    const { unsearched } = scene.whole;
    if (unsearched > 0)
        return `This file has no room for the calls of ${plural(unsearched, "function")}. tprof serve finds all.`;
    const functions = scene.foundFirstCalls();
    const kept = functions.reduce((sum, { calls }) => sum + calls.length, 0);
    const total = functions.reduce((sum, each) => sum + each.total, 0);
    return (
        `Of these ${plural(total, "call")}, this file can find the first ${count(kept)}` +
        `${functions.length > 1 ? " (some of each function)" : ""} and those in rows that are not ` +
        "reduced. tprof serve finds all."
    );
}

export class Search {
    /**
     * @param {Run} run
     * @param {Scene} scene
     * @param {(text: string, isFailure?: boolean) => void} say
     */
    constructor(run, scene, say) {
        this.run = run;
        this.scene = scene;
        this.say = say;
        /** What was searched for last. A new search does not go on from the selection. */
        this.query = scene.query;
        /** @type {{query: string, after: Place, calls: Place[], isAll: boolean} | null} */
        this.answer = null;
        this.steps = Promise.resolve();
    }

    /** Goes to the next call, once the steps before have been made. */
    next() {
        const { query } = this.scene;
        this.steps = this.steps
            .then(() => this.step(query))
            .catch((/** @type {unknown} */ error) =>
                this.say(`The search failed. ${sentenceOf(error)}`, true),
            );
    }

    /** @returns {Place} */
    start() {
        const { selection, span, query, whole } = this.scene;
        const location = selection?.location ?? null;
        const isInView = selection && selection.to >= span.from && selection.from <= span.to;
        return isInView && location !== null && query === this.query
            ? { ...selection, location }
            : justBefore(whole.fit(span).from);
    }

    /**
     * @param {string} query
     * @param {Place} after
     */
    async nextFromServer(query, after) {
        const isLater = (/** @type {Place} */ call) => compareCalls(call, after) > 0;
        const known = this.answer;
        if (
            known?.query === query &&
            !isLater(known.after) &&
            (known.isAll || known.calls.some(isLater))
        )
            return known.calls.find(isLater);

        this.say("Searching the whole trace…");
        const { rate } = this.scene.whole;
        const { total, calls } = await this.run.fetch("/calls", {
            name: query.trim(),
            from: String(after.from),
            first: String(after.location),
        });
        const found = calls.map((call) => ({
            ...call,
            from: call.from / rate,
            to: call.to / rate,
        }));
        this.answer = { query, after, calls: found, isAll: calls.length === total };
        return found.find(isLater);
    }

    /**
     * @param {string} query
     * @param {Place} after
     */
    async find(query, after) {
        const found = nextInPage(this.scene, after);
        if (found.isSure || !this.run.index.served) return found;
        return { call: await this.nextFromServer(query, after), isSure: true };
    }

    /** @param {string} query */
    async step(query) {
        const { scene } = this;
        if (query !== scene.query || !query.trim()) return;

        const start = this.start();
        const later = await this.find(query, start);
        const { call } = later.call ? later : await this.find(query, justBefore(0));
        if (query !== scene.query) return;
        this.query = query;
        if (call) {
            const margin = Math.max(2 * (call.to - call.from), 10 * scene.whole.tick);
            scene.show(call.from - margin, call.to + margin);
            scene.select(call);
            scene.reveal(call.location);
        }

        const again = later.isSure
            ? "There is no later call, so this is the first."
            : "This is the first call again.";
        const passed = { from: start.from, to: later.call?.from ?? scene.whole.to };
        const passesTotals =
            scene.whole.slices.length > 0 &&
            (!later.call || scene.whole.rows.some(({ track }) => track.gapsIn(passed).length > 0));
        const sentences = [
            !call && (later.isSure ? "No single call matches the search." : "No call was found."),
            call && !later.call && again,
            later.call && !later.isSure && "Calls may have been skipped.",
            !later.isSure && fileLimit(scene),
            passesTotals && "Calls in hatched parts cannot be found.",
        ];
        this.say(sentences.filter(Boolean).join(" "));
    }
}
