/* The list of the views. A view is what one tab of the page shows. */
import { compareView } from "tprof/views/compare.js";
import { functionsView } from "tprof/views/functions.js";
import { gpuView } from "tprof/views/gpu.js";
import { hotspotsView } from "tprof/views/hotspots.js";
import { ioView } from "tprof/views/io.js";
import { memoryView } from "tprof/views/memory.js";
import { mpiView } from "tprof/views/mpi.js";
import { openmpView } from "tprof/views/openmp.js";
import { overviewView } from "tprof/views/overview.js";
import { runView } from "tprof/views/run.js";
import { timelineView } from "tprof/views/timeline.js";
import { waitsView } from "tprof/views/waits.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Command } from "tprof/types/report.js" */

/**
 * @typedef {object} View
 * @property {string} title the text of its tab
 * @property {(run: Run, views: NamedView[]) => Promise<Child[]>} draw returns the view's content
 * @property {Command} [command] the command that it shows; its tab is grey if that has no data
 * @property {string} [adviceLink] the text of the link to it from advice that names `command`
 */

/** @typedef {keyof typeof BY_NAME} ViewName the name of a view in the address */
/** @typedef {View & {name: ViewName}} NamedView */

/** The tabs are in this order. */
const BY_NAME = {
    compare: compareView,
    overview: overviewView,
    timeline: timelineView,
    functions: functionsView,
    waits: waitsView,
    mpi: mpiView,
    omp: openmpView,
    io: ioView,
    hotspots: hotspotsView,
    memory: memoryView,
    gpu: gpuView,
    run: runView,
};

export const VIEWS = /** @type {NamedView[]} */ (
    Object.entries(BY_NAME).map(([name, view]) => ({ ...view, name }))
);
