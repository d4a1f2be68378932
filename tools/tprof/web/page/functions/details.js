/* The details of one function: its time on each rank, its callers and its callees. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { card, columns, figure, noDataCard, stack } from "tprof/widgets/cards.js";
import { markOf } from "tprof/widgets/cells.js";
import { columnChart } from "tprof/widgets/charts.js";
import { nameElement } from "tprof/widgets/name.js";
import { cutNotice, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { RankTimes } from "tprof/types/profile.js" */
/** @import { RowOf } from "tprof/types/report.js" */

/**
 * @typedef {object} Profile
 * @property {Run} run
 * @property {Report<"summary">} summary
 * @property {Report<"callers">} callers
 * @property {RankTimes} rankTimes
 * @property {(name: string, mark: string | false) => Child} link makes one that chooses a function
 */

const NEIGHBOUR_ROWS = 6;
/** A smaller difference between two times hardly shows in their digits. */
const SURELY_LESS = 0.99;

/**
 * @param {Profile} profile
 * @param {"functions" | "sampled"} list
 * @param {string} name
 */
function rankChart({ run, rankTimes }, list, name) {
    if (rankTimes.ranks.length < 2) return null;
    const values = rankTimes[list].find((each) => each.name === name)?.exclusive_s;
    if (!values) {
        const text = "The page has room for each rank's time only for the largest functions.";
        return h("p", { class: "hint foot" }, text);
    }
    const title = list === "sampled" ? "Own, estimated" : "Exclusive";
    const series = [{ title, colour: run.kindOf(name), values }];
    const labels = rankTimes.ranks.map(String);
    return columnChart({ across: "Rank", labels, series, unit: "seconds" });
}

/** @param {{file: string | null, line: number | null}} row */
function placeOf({ file, line }) {
    return file && ` It is at ${file}:${line}.`;
}

/**
 * @param {Profile} profile
 * @param {RowOf<"summary", "functions">} row
 * @param {RowOf<"callers", "merged"> | undefined} inTree
 */
function recordedTimes(profile, row, inTree) {
    const of = figure(profile.summary.table("functions"), row);
    const words =
        profile.rankTimes.ranks.length > 1 && row.min_s !== null
            ? [
                  ["Exclusive time from ", of("min_s"), " on rank ", of("min_rank")],
                  [" to ", of("max_s"), " on rank ", of("max_rank")],
                  ["; the mean is ", of("mean_s"), "."],
              ].flat()
            : ["Exclusive time ", of("exclusive_s"), "."];
    const bound = row.throttled && " It was throttled, so these are lower bounds.";
    const own =
        inTree && inTree.exclusive_s < SURELY_LESS * row.exclusive_s
            ? [
                  " Without the sampled functions that it calls, it has ",
                  figure(profile.callers.table("merged"), inTree)("exclusive_s"),
                  " in all.",
              ]
            : [];
    return {
        hint: [...words, ...own, bound, placeOf(row)],
        tools: h("a", { href: linkTo("timeline", { find: row.name }) }, "In the timeline"),
        chart: rankChart(profile, "functions", row.name),
    };
}

/**
 * @param {Profile} profile
 * @param {RowOf<"summary", "sampled">} row
 */
function sampledTimes(profile, row) {
    const of = figure(profile.summary.table("sampled"), row);
    const most = [", and at most ", of("max_s"), " on rank ", of("max_rank")];
    return {
        hint: [
            ...["Estimated from samples: ", of("self_s"), " of its own"],
            ...(profile.rankTimes.ranks.length > 1 ? most : []),
            ...[".", placeOf(row)],
        ],
        tools: null,
        chart: rankChart(profile, "sampled", row.name),
    };
}

/**
 * For a function that has no row in the profile.
 * @param {Profile} profile
 * @param {RowOf<"callers", "merged"> | undefined} inTree
 */
function treeTime({ callers }, inTree) {
    const noRoom = "The page has no room for its row of the profile.";
    if (!inTree) return noRoom;
    if (inTree.exclusive_s === 0) return "It has no time of its own, only that of what it calls.";
    return [
        "Its own time is ",
        figure(callers.table("merged"), inTree)("exclusive_s"),
        `. ${noRoom}`,
    ];
}

/**
 * The rows of tprof tree --bottom-up are each function, and after it its callers.
 * @param {Profile} profile
 * @param {string} name
 */
function neighbourCards({ run, callers, link }, name) {
    const table = callers.table("merged");
    /** @type {Map<RowOf<"callers", "merged">, string>} */
    const callees = new Map();
    let callee = "";
    for (const row of table.rows) {
        if (row.depth === 0) callee = row.name;
        else callees.set(row, callee);
    }
    const calls = [...callees.keys()].sort((a, b) => b.inclusive_s - a.inclusive_s);
    const cardOf = (/** @type {boolean} */ isUp) =>
        tableCard(run, table, {
            id: isUp ? "callers" : "callees",
            title: isUp ? "Called by" : "It calls",
            hint: isUp ? "Its time under each caller." : "Their time when it calls them.",
            subset: calls.filter((row) => (isUp ? callees.get(row) : row.name) === name),
            rows: NEIGHBOUR_ROWS,
            hasSearch: false,
            titles: {
                name: "Function",
                inclusive_s: "Inclusive",
                exclusive_s: "Exclusive",
                calls: "Calls",
            },
            cells: {
                name: (row) =>
                    isUp
                        ? link(row.name, row.estimated && "estimated")
                        : link(`${callees.get(row)}`, markOf({ ...row, throttled: false })),
            },
        });
    return [cardOf(true), cardOf(false)];
}

/**
 * @param {Profile} profile
 * @param {string} name
 */
function absentCard({ run, summary }, name) {
    const isCut = summary.tables.some(({ rows, total }) => total > rows.length);
    const other = run.index.runs.length > 1 && (run.number === 0 ? "Before" : "After");
    return noDataCard(nameElement(name), [
        isCut
            ? "This function is not among those that the page has room for."
            : `This function is not in the profile of ${other || "this run"}.`,
    ]);
}

/**
 * @param {Profile} profile
 * @param {string} name
 * @returns {Child[]}
 */
export function functionDetails(profile, name) {
    const recorded = profile.summary.rows("functions").find((row) => row.name === name);
    const sampled = profile.summary.rows("sampled").find((row) => row.name === name);
    const table = profile.callers.table("merged");
    const inTree = table.rows.find((row) => row.depth === 0 && row.name === name);
    const cards = neighbourCards(profile, name);
    if (!recorded && !sampled && !inTree && !cards.some(Boolean))
        return [absentCard(profile, name)];

    const { hint, tools, chart } = (recorded && recordedTimes(profile, recorded, inTree)) ??
        (sampled && sampledTimes(profile, sampled)) ?? { hint: treeTime(profile, inTree) };
    const times = card(nameElement(name), { hint, tools, id: "rank-times" }, chart);
    const neighbours = [...cards, !cards.some(Boolean) && cutNotice(table)];
    return chart ? [columns(times, stack(...neighbours))] : [times, columns(...neighbours)];
}
