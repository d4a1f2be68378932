/* The view of what changed between two runs. */
import { linkTo } from "tprof/address.js";
import { partBanner } from "tprof/banners.js";
import { Run } from "tprof/data.js";
import { h, tableHead } from "tprof/dom.js";
import { inWords } from "tprof/format.js";
import { pageAddress } from "tprof/server/requests.js";
import { card, factValue, meter, notes, notice } from "tprof/widgets/cards.js";
import { functionLink, markOf } from "tprof/widgets/cells.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Report } from "tprof/report.js" */
/** @import { Change } from "tprof/types/diff.js" */
/** @import { View } from "tprof/view_list.js" */

/** The server chose the order of the runs, so its page can turn that round. */
function swapLink() {
    const query = new URLSearchParams(location.search);
    const swapped = { result: query.get("against") ?? "", against: query.get("result") ?? "" };
    return h("a", { href: pageAddress(swapped) }, "Swap Before and After");
}

/**
 * @param {Run} run
 * @param {Report<"diff">} report
 */
async function figuresCard(run, report) {
    const facts = report.factsIn("before");
    const infos = await Promise.all([0, 1].map((i) => new Run(run.index, i).report("info")));
    const rows = facts.map((fact) => {
        const name = fact.key?.replace("before.", "") ?? "";
        return h(
            "tr",
            {},
            h("td", { class: "text" }, fact.title),
            h("td", {}, factValue(fact)),
            h(
                "td",
                {},
                factValue({ ...fact, key: `after.${name}`, value: report.data.after[name] }),
            ),
            h("td", {}, fact.remark?.match(/[+-][\d.]+%$/)?.[0]),
        );
    });
    const starts = infos.map(({ facts: all }) => all.find(({ key }) => key === "started")?.value);
    const started = h(
        "tr",
        {},
        h("td", { class: "text" }, "Started"),
        starts.map((start) => h("td", {}, inWords(start, "text"))),
        h("td"),
    );
    const head = tableHead(["Figure", "Before", "After", "Change"]);
    const table = h("table", {}, head, h("tbody", {}, rows, starts.some(Boolean) && started));
    const tools = run.index.served && swapLink();
    return card(
        facts[0]?.heading ?? "",
        { id: "figures", tools },
        h("div", { class: "table" }, table),
    );
}

/**
 * Links to a function's details in the second run, or in the first if only that has it.
 * @param {Run} run
 * @param {Change & {throttled?: boolean}} row
 */
function changeLink(run, row) {
    const isGone = row.after_name === null;
    const only = isGone ? "only before" : row.before_name === null && "only after";
    const href = linkTo("functions", { run: isGone ? "0" : "1", function: row.name });
    return functionLink(run, row.name, only || markOf(row), href);
}

/** @param {Run} shown */
async function draw(shown) {
    const both = await Promise.all([0, 1].map((i) => new Run(shown.index, i).part("kinds")));
    const kinds = new Map(both.flatMap((each) => Object.entries(each)));
    /* The comparison is embedded as a part of the second run. */
    const run = Object.assign(new Run(shown.index, 1), { kinds });
    const report = await run.report("diff");
    const firsts = [report.rows("functions")[0], report.rows("sampled")[0]];
    const largest = Math.max(...firsts.map((row) => Math.abs(row?.change_s ?? 0))) || 1;
    const change = (/** @type {Change} */ { change_s: value }) =>
        h(
            "span",
            {},
            h(
                "span",
                { class: "change" },
                meter(-value / largest, "good"),
                meter(value / largest, "poor"),
            ),
            h("span", { class: "share wide" }, inWords(value, "change")),
        );
    const cells = {
        change_s: change,
        Function: (/** @type {Change} */ row) => changeLink(run, row),
    };
    const warnings = report.notes.filter((note) =>
        /(^|: )(Incomplete|Not recorded|Rounded|Estimated):| has failed with /.test(note),
    );
    const hint = "The largest change comes first. Bars to the left are time saved.";

    run.warnings = warnings;
    return [
        partBanner(run),
        ...warnings.map((text) => notice(text)),
        await figuresCard(run, report),
        tableCard(run, report.table("functions"), { hint, cells }),
        tableCard(run, report.table("sampled"), { cells }),
        tableCard(run, report.table("setup")),
        notes(run, report),
    ];
}

/** @type {View} */
export const compareView = { title: "Compare", draw };
