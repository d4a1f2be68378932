/* What changed between two runs. */
import { Run } from "tprof/data.js";
import { h } from "tprof/dom.js";
import { inWords } from "tprof/format.js";
import { card, meter, notes } from "tprof/widgets/cards.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Row, Report } from "tprof/report.js" */

/** @param {Report} report */
function figuresCard({ facts, data }) {
    const rows = facts.map(({ key, title, unit, value, remark }) => {
        const name = key?.replace("before.", "") ?? "";
        return h(
            "tr",
            {},
            h("td", { class: "text" }, title),
            h("td", { "data-fact": key }, inWords(value, unit)),
            h("td", { "data-fact": `after.${name}` }, inWords(data.after[name], unit)),
            h("td", {}, remark?.match(/[+-][\d.]+%$/)?.[0]),
        );
    });
    const heads = ["Figure", "Before", "After", "Change"].map((title) =>
        h("th", { scope: "col" }, title),
    );
    const table = h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
    return card(facts[0]?.heading ?? "", { id: "figures" }, h("div", { class: "table" }, table));
}

/** @param {Run} shown */
export async function compareView(shown) {
    const run = Object.assign(new Run(shown.index, 1), { kinds: shown.kinds });
    const report = await run.report("diff");
    const largest = Math.abs(report.rows("functions")[0]?.change_s) || 1;
    const change = (/** @type {Row} */ { change_s: value }) =>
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
    const warnings = report.notes.filter((note) => note.includes(": Incomplete:"));
    const options = {
        hint: "The largest change comes first. Bars to the left are time saved.",
        cells: { change_s: change },
    };

    run.warnings = warnings;
    return [
        ...warnings.map((text) => h("p", { class: "banner", role: "note" }, text)),
        figuresCard(report),
        tableCard(run, "diff", report.table("functions"), options),
        notes(run, report),
    ];
}
