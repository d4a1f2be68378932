/* The view of what changed between two runs. */
import { Run } from "tprof/data.js";
import { h, tableHead } from "tprof/dom.js";
import { inWords } from "tprof/format.js";
import { card, meter, notes } from "tprof/widgets/cards.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Report } from "tprof/report.js" */
/** @import { RowOf } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

/** @param {Report<"diff">} report */
function figuresCard(report) {
    const facts = report.factsIn("before");
    const rows = facts.map(({ key, title, unit, value, remark }) => {
        const name = key?.replace("before.", "") ?? "";
        return h(
            "tr",
            {},
            h("td", { class: "text" }, title),
            h("td", { "data-fact": key }, inWords(value, unit)),
            h("td", { "data-fact": `after.${name}` }, inWords(report.data.after[name], unit)),
            h("td", {}, remark?.match(/[+-][\d.]+%$/)?.[0]),
        );
    });
    const head = tableHead(["Figure", "Before", "After", "Change"]);
    const table = h("table", {}, head, h("tbody", {}, rows));
    return card(facts[0]?.heading ?? "", { id: "figures" }, h("div", { class: "table" }, table));
}

/** @param {Run} shown */
async function draw(shown) {
    /* The comparison is embedded as a part of the second run. */
    const run = Object.assign(new Run(shown.index, 1), { kinds: shown.kinds });
    const report = await run.report("diff");
    const firsts = [report.rows("functions")[0], report.rows("sampled")[0]];
    const largest = Math.max(...firsts.map((row) => Math.abs(row?.change_s ?? 0))) || 1;
    const change = (/** @type {RowOf<"diff", "functions">} */ { change_s: value }) =>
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
    const warnings = report.notes.filter((note) => /: (Incomplete|Rounded):/.test(note));
    const hint = "The largest change comes first. Bars to the left are time saved.";

    run.warnings = warnings;
    return [
        ...warnings.map((text) => h("p", { class: "banner", role: "note" }, text)),
        figuresCard(report),
        tableCard(run, report.table("functions"), { hint, cells: { change_s: change } }),
        tableCard(run, report.table("sampled"), { cells: { change_s: change } }),
        tableCard(run, report.table("setup")),
        notes(run, report),
    ];
}

/** @type {View} */
export const compareView = { title: "Compare", draw };
