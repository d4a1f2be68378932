/* The view of the profile: a table, one function's time on each rank, the flame graph and the call
 * tree. */
import { linkTo, saveSettings, setting } from "tprof/address.js";
import { fill, h } from "tprof/dom.js";
import { inWords, seconds } from "tprof/format.js";
import { card, columns, noDataCard, notes } from "tprof/widgets/cards.js";
import { columnChart } from "tprof/widgets/charts.js";
import { flameCard } from "tprof/widgets/flame.js";
import { buildTree } from "tprof/widgets/call_tree.js";
import { functionLink, tableCard } from "tprof/widgets/table.js";
import { treeCard } from "tprof/widgets/tree_table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { RankTimes } from "tprof/types/profile.js" */
/** @import { RowOf } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

/**
 * @param {Run} run
 * @param {string} name
 * @param {number[] | undefined} values
 * @param {RankTimes} rankTimes
 */
function rankChart(run, name, values, rankTimes) {
    const series = values && [{ title: "Exclusive", colour: run.kindOf(name), values }];
    return series
        ? columnChart({
              across: "Rank",
              labels: rankTimes.ranks.map(String),
              series,
              unit: "seconds",
          })
        : h(
              "p",
              { class: "hint" },
              "The page has room for each rank's time only for the largest functions.",
          );
}

/**
 * @param {Run} run
 * @param {RowOf<"summary", "functions">} row
 * @param {RankTimes} rankTimes
 */
function rankTimesCard(run, row, rankTimes) {
    const values = rankTimes.functions.find(({ name }) => name === row.name)?.exclusive_s;
    const place = row.file && `${row.file}:${row.line}. `;
    const range =
        `Exclusive time from ${inWords(row.min_s, "seconds")} on rank ${row.min_rank} ` +
        `to ${inWords(row.max_s, "seconds")} on rank ${row.max_rank}; the mean is ${inWords(row.mean_s, "seconds")}.`;
    const hasRanks = rankTimes.ranks.length > 1;
    const hint = (place ?? "") + (hasRanks ? range : `Exclusive time ${seconds(row.exclusive_s)}.`);
    const tools = h("a", { href: linkTo("timeline", { find: row.name }) }, "In the timeline");
    const chart = hasRanks && rankChart(run, row.name, values, rankTimes);
    return card(row.name, { hint, tools, id: "rank-times" }, chart);
}

/**
 * @param {Run} run
 * @param {RowOf<"summary", "sampled">} row
 * @param {RankTimes} rankTimes
 */
function sampledTimesCard(run, row, rankTimes) {
    const values = rankTimes.sampled.find(({ name }) => name === row.name)?.exclusive_s;
    const place = row.file && `${row.file}:${row.line}. `;
    const hasRanks = rankTimes.ranks.length > 1;
    const most = hasRanks ? `, and at most ${seconds(row.max_s)} on rank ${row.max_rank}` : "";
    const hint = `${place ?? ""}Estimated from samples: ${seconds(row.self_s)} in all${most}.`;
    const chart = hasRanks && rankChart(run, row.name, values, rankTimes);
    return card(row.name, { hint, id: "rank-times" }, chart);
}

/** @param {Run} run */
async function draw(run) {
    const [summary, calls, rankTimes] = await Promise.all([
        run.report("summary"),
        run.report("tree"),
        run.part("rank_times"),
    ]);
    const rows = summary.rows("functions");
    if (rows.length === 0) {
        return [
            noDataCard(
                "No function was recorded",
                "Build the program with tracecc in place of mpicc.",
                "tracecc -O2 -g program.c",
            ),
        ];
    }
    const detail = h("div", { class: "stack" });
    const sampled = summary.rows("sampled");

    function detailCard() {
        const chosen = setting("function");
        const row = rows.find(({ name }) => name === chosen);
        const estimate = sampled.find(({ name }) => name === chosen);
        if (estimate && !row) return sampledTimesCard(run, estimate, rankTimes);
        if (row || chosen === null) return rankTimesCard(run, row ?? rows[0], rankTimes);
        return card(chosen, {
            id: "rank-times",
            hint: "It has no time of its own in the profile.",
        });
    }

    const drawDetail = () => fill(detail, detailCard());

    /**
     * Makes a link that shows a function's time on each rank without drawing the whole view again.
     * @param {string} name
     * @param {string | false} [mark]
     */
    function selectingLink(name, mark) {
        const link = functionLink(run, name, mark ? `${name} [${mark}]` : name);
        link.addEventListener("click", (event) => {
            event.preventDefault();
            saveSettings({ function: name });
            drawDetail();
            detail.scrollIntoView({ block: "nearest" });
        });
        return link;
    }

    const tree = buildTree(
        calls.rows("merged").map((row) => ({
            name: row.name,
            depth: row.depth,
            total: row.inclusive_s,
            self: row.exclusive_s,
            calls: row.calls,
            isThrottled: row.throttled,
        })),
    );
    const isUninstrumented = sampled.length === 0 && rows.every(({ kind }) => kind !== "user");
    const table = tableCard(run, summary.table("functions"), {
        title: "Functions",
        hint: "Summed over all threads; Min, Mean and Max are one rank's exclusive time. Choose a name to see it on each rank.",
        cells: { Function: (row) => selectingLink(row.name, row.throttled && "throttled") },
    });
    drawDetail();
    return [
        isUninstrumented &&
            h(
                "p",
                { class: "banner" },
                "The program's own functions are not in this profile. ",
                run.isEmpty("hotspots")
                    ? "Build it with tracecc, or let tracerun sample it."
                    : h("a", { href: linkTo("hotspots") }, "Their samples are under Hot spots."),
            ),
        setting("function") !== null && detail,
        table,
        tableCard(run, summary.table("sampled"), {
            hint: "They divide the exclusive time of .application, phases and OpenMP constructs.",
            cells: { Function: (row) => selectingLink(row.name) },
        }),
        setting("function") === null && detail,
        flameCard(run, tree, "Width is time, summed over all threads. Click a function to zoom."),
        columns(
            treeCard(tree, {
                titles: ["Inclusive", "Exclusive"],
                name: ({ name, isThrottled, calls: count }) =>
                    selectingLink(name, count === null ? "SAMPLE" : isThrottled && "throttled"),
            }),
        ),
        notes(run, summary),
    ];
}

/** @type {View} */
export const functionsView = { title: "Functions", draw };
