/* Fetches a finer timeline of what is in view from the server, once the view has come to rest. */
import { sentenceOf } from "tprof/format.js";
import { Timeline } from "tprof/timeline/model.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */

const REST_MS = 150;
/** This share of the view's length is also fetched on each side, so that a pan starts sharp. */
const MARGIN = 0.25;
/** The rows and the time in view must be this many times less before it is worth fetching again. */
const CLOSER = 2;

export class DetailLoader {
    /**
     * @param {Run} run
     * @param {Scene} scene
     */
    constructor(run, scene) {
        this.run = run;
        this.scene = scene;
        this.timer = 0;
        this.isDue = false;
        this.isLoading = false;
        /** @type {string | null} */
        this.failure = null;
    }

    /** The time that is fetched. */
    span() {
        const { span, length, whole } = this.scene;
        return whole.fit({ from: span.from - MARGIN * length, to: span.to + MARGIN * length });
    }

    isWanted() {
        const { scene } = this;
        const bands = scene.visibleBands();
        const hasRows = bands.every(({ row }) => scene.bestTimeline.rowAt.has(row.location));
        const best = hasRows ? scene.bestTimeline : scene.whole;
        const isReduced =
            best.messages.length < best.messageCount ||
            bands.some(({ row }) => scene.finestRow(row).track.sliceIn(scene.span) > 0) ||
            best.lacksWindowIn(scene.span);
        const { from, to } = this.span();
        return (
            isReduced &&
            bands.length > 0 &&
            (to - from) * bands.length * CLOSER < (best.to - best.from) * best.rows.length
        );
    }

    /** Call this after every change of the scene. */
    follow() {
        clearTimeout(this.timer);
        this.isDue = !this.isLoading && this.isWanted();
        if (this.isDue) this.timer = window.setTimeout(() => this.load(), REST_MS);
    }

    async load() {
        const { scene } = this;
        const bands = scene.visibleBands();
        const { from, to } = this.span();
        this.isLoading = true;
        scene.changed();
        try {
            const json = await this.run.fetch("/timeline", {
                from: String(from),
                to: String(to),
                first: String(bands[0].row.location),
                last: String(bands[bands.length - 1].row.location),
            });
            scene.detail = new Timeline(json);
            this.failure = null;
            scene.layOut();
        } catch (error) {
            this.failure = sentenceOf(error);
        }
        this.isLoading = false;
        scene.changed();
        /* After a failure it is tried again only when the view changes. */
        if (this.failure) {
            clearTimeout(this.timer);
            this.isDue = false;
        }
    }
}
