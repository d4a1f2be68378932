/* The line under the timeline, which says what is in view and what of it is not drawn. */
import { count, plural, pointInTime, seconds } from "tprof/format.js";
import { LEAST_STACK } from "tprof/timeline/raster.js";
import { overlap } from "tprof/timeline/track.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Arrows } from "tprof/timeline/arrows.js" */
/** @import { DetailLoader } from "tprof/timeline/detail.js" */
/** @import { Scene } from "tprof/timeline/scene.js" */

/**
 * Says how finely the calls in view are drawn.
 * @param {Scene} scene
 * @param {boolean} isServed
 */
function callStatus(scene, isServed) {
    const { span, whole } = scene;
    const tracks = scene.visibleBands().map(({ row }) => scene.finestRow(row).track);
    const slice = tracks.reduce((a, track) => Math.max(a, track.sliceIn(span)), 0);
    const hasGaps = tracks.some((track) => track.gapsIn(span).length > 0);
    const hasCalls = tracks.some(({ stretches }) => stretches.some((each) => overlap(each, span)));
    const leftOut = whole.windows.length - scene.windows.length;
    const remedy = isServed
        ? "Zoom in, or show fewer rows, for every call."
        : "tprof serve, or tprof html with --from and --to, shows every call.";
    const reduced = `steps of ${seconds(slice)}, each showing one of its calls. ${remedy}`;

    if (!hasGaps) return [slice > 0 ? `Reduced to ${reduced}` : "Every call is shown."];
    return [
        "Hatched parts have no single calls: they show how the time of each slice divides.",
        hasCalls &&
            (slice > 0 ? `The rest is reduced to ${reduced}` : "The rest shows every call."),
        leftOut > 0 && `This file has no room for ${plural(leftOut, "window")}.`,
    ];
}

/**
 * Says what is in view, and what of it is not drawn.
 * @param {Run} run
 * @param {Scene} scene
 * @param {Arrows | null} arrows
 * @param {DetailLoader | null} loader
 */
export function status(run, scene, arrows, loader) {
    const { span, bestTimeline: best, whole } = scene;
    const [from, to] = [span.from, span.to].map((time) =>
        pointInTime(time, scene.length / 100, span.to),
    );
    const bands = scene.visibleBands();
    const messageNoun = whole.windows.length > 0 ? "kept message" : "message";
    const isThinned = best.messages.length < best.messageCount;
    const isTooSmall = arrows !== null && arrows.inView > 0 && arrows.drawn.length === 0;
    const isFound =
        !scene.query ||
        whole.unsearched > 0 ||
        [best, whole].some(({ paths }) => scene.search(paths).own.includes(1));
    return [
        `${from} to ${to}.`,
        ...callStatus(scene, loader !== null),
        run.throttled.size > 0 &&
            `Not all calls of the ${plural(run.throttled.size, "throttled function")} were recorded.`,
        bands.length < whole.rows.length &&
            `${count(bands.length)} of ${plural(whole.rows.length, "row")} are in view; scroll for the others.`,
        bands.some(({ lane }) => lane * devicePixelRatio < LEAST_STACK) &&
            "Thin rows mix their colours, so the program and MPI together look grey.",
        isTooSmall && "Messages are too small to draw here.",
        arrows &&
            !isTooSmall &&
            isThinned &&
            `${plural(arrows.drawn.length, "arrow")} from a sample of the ${plural(best.messageCount, messageNoun)}.`,
        arrows &&
            !isTooSmall &&
            !isThinned &&
            arrows.drawn.length < arrows.inView &&
            `${count(arrows.drawn.length)} of the ${plural(arrows.inView, "message")} in view are drawn.`,
        scene.shown.has("waits") &&
            whole.keptWaits < whole.waitCount &&
            `The longest ${count(whole.keptWaits)} of ${plural(whole.waitCount, "wait")} are marked.`,
        whole.hiddenRows > 0 &&
            `${plural(whole.hiddenRows, "further thread")} left out; --ranks shows them.`,
        !isFound && "No recorded function matches the search.",
        !isFound &&
            !run.isEmpty("hotspots") &&
            "A function that was only sampled has no calls here.",
        scene
            .markedCalls()
            .some(({ location }) => bands.some(({ row }) => row.location === location)) &&
            "The first calls that the search finds are drawn over the steps.",
        (loader?.isLoading || loader?.isDue) && "Loading detail…",
    ]
        .filter(Boolean)
        .join(" ");
}
