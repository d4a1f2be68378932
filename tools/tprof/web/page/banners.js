/* What stands above every view of a run: which part of it is shown, and what the result lacks. */
import { h } from "tprof/dom.js";
import { percent, plural } from "tprof/format.js";
import { notice } from "tprof/widgets/cards.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */

/** The page says where, on its first screen. */
const WHERE = "; tprof info says where";

/**
 * The notes that bear on every figure. Throttling is marked where it applies.
 * @param {Run} run
 * @param {Report<"info">} info
 */
export function warningsOf(run, info) {
    return [
        ...run.entry.gaps.filter((note) => !note.startsWith("Throttled:")),
        ...info.notes.filter((note) => note.startsWith("Warning:")),
    ];
}

/**
 * A program that gave up looks like a short and healthy one.
 * @param {Report<"info">} info
 */
function failureBanner(info) {
    const failed = info.rows("ranks").find((row) => row.state === "exited" && row.exit_status);
    return failed && notice(`Rank ${failed.rank} ended with exit status ${failed.exit_status}.`);
}

/**
 * Says what part of a summed run has single events.
 * @param {Report<"info">} info
 */
function detailBanner(info) {
    const share = info.data.detail_share;
    if (share === 1) return null;
    const windows = plural(info.table("windows").total, "window");
    const part = share < 0.001 ? "less than 0.1%" : share > 0.999 ? "nearly all" : percent(share);
    const sentences = [
        share > 0
            ? `Single events cover ${part} of this run, in ${windows}.`
            : "No part of this run has the single events of all threads.",
        "Calls, times and bytes come from totals of the whole run, and estimates are marked.",
        "tracerun --detail all keeps every event.",
    ];
    return h("p", { class: "banner plain", role: "note" }, sentences.join(" "));
}

/** @param {Run} run */
export function partBanner(run) {
    const options = Object.entries(run.entry.view).filter(([, value]) => value);
    const typed = options.map(([name, value]) => `--${name} ${value}`).join(" ");
    return typed && notice(`This report covers a part of the run: ${typed}`);
}

/**
 * @param {Run} run
 * @param {Report<"info">} info
 */
export function banners(run, info) {
    const all = [
        partBanner(run),
        failureBanner(info),
        ...run.warnings.map((text) => notice(text.replace(WHERE, ""))),
        detailBanner(info),
    ];
    return all.some(Boolean) && h("div", { class: "banners" }, all);
}
