/* The view of who waits for whom, and the critical path. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { inWords } from "tprof/format.js";
import { columns, notes } from "tprof/widgets/cards.js";
import { functionLink } from "tprof/widgets/cells.js";
import { nameElement } from "tprof/widgets/name.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { View } from "tprof/view_list.js" */

/**
 * Shows the last function of a call path, and under it from where that was called.
 * @param {Run} run
 * @param {string[]} path
 * @param {string | null} [site]
 */
function pathCell(run, path, site) {
    const [name, caller] = [path.at(-1), path.filter((each) => each !== ".application").at(-2)];
    if (name === undefined) return h("span", { class: "hint" }, "n/a");
    /* Without line numbers, the site is a function and an offset. */
    const hasLine = site && /:\d+$/.test(site);
    const from = [caller && (hasLine || !site) && nameElement(caller), site && nameElement(site)];
    return [
        functionLink(run, name),
        from.some(Boolean) &&
            h(
                "span",
                { class: "from hint", title: inWords(path, "path") },
                h("span", {}, "from"),
                from,
            ),
    ];
}

/** @param {Run} run */
async function draw(run) {
    const report = await run.report("waits");
    const estimate =
        report.data.estimated && "Estimated from the part of the run with single events.";
    const href = linkTo("timeline", { show: "waits,path" });
    return [
        tableCard(run, report.table("waits"), {
            rows: 6,
            cells: {
                In: (row) => pathCell(run, row.path, row.site),
                "Late because of": (row) => pathCell(run, row.cause_path),
            },
        }),
        columns(
            tableCard(run, report.table("causes"), {
                rows: 4,
                hint: estimate,
                cells: { "Late because of": (row) => pathCell(run, row.path) },
            }),
            tableCard(run, report.table("kinds"), { hint: estimate }),
        ),
        tableCard(run, report.table("critical_path"), {
            hint: "The chain of work that sets the run's length. Imbalance is what spreading a function evenly could gain.",
            link: !run.isEmpty("mpi") && h("a", { href }, "In the timeline"),
        }),
        ...otherTables(run, report, ["causes", "kinds", "waits", "critical_path"]),
        notes(run, report),
    ];
}

/** @type {View} */
export const waitsView = { title: "Waits", command: "waits", adviceLink: "See the waits", draw };
