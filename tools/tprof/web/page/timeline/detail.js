/* Fetches a finer timeline of what is in view from the server, once the view has come to rest. */
import { Timeline } from "tprof/timeline/model.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */

const REST_MS = 150;
/** This share of the view's length is also fetched on each side, so that a pan starts sharp. */
const MARGIN = 0.25;
/** The view must be zoomed in by this factor before it is worth fetching again. */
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
        this.isLoading = false;
        /** @type {string | null} */
        this.failure = null;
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
        return isReduced && scene.length * (1 + 2 * MARGIN) * CLOSER < best.to - best.from;
    }

    /** Call this after every change of the scene. */
    follow() {
        clearTimeout(this.timer);
        if (!this.isLoading && this.isWanted())
            this.timer = window.setTimeout(() => this.load(), REST_MS);
    }

    async load() {
        const { scene } = this;
        const bands = scene.visibleBands();
        this.isLoading = true;
        this.failure = null;
        scene.changed();
        try {
            const json = await this.run.fetch("/timeline", {
                from: String(Math.max(0, scene.span.from - MARGIN * scene.length)),
                to: String(scene.span.to + MARGIN * scene.length),
                first: String(bands[0].row.location),
                last: String(bands[bands.length - 1].row.location),
            });
            scene.detail = new Timeline(json);
            scene.layOut();
        } catch (error) {
            this.failure = error instanceof Error ? error.message : String(error);
        }
        this.isLoading = false;
        scene.changed();
        if (this.failure) clearTimeout(this.timer);
    }
}
