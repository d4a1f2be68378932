/* The view of what the run was: its command, hosts, set-up and binding, and what was lost. */
import { h } from "tprof/dom.js";
import { card, factList, notes } from "tprof/widgets/cards.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { RowOf, Table } from "tprof/types/report.js" */
/** @import { View } from "tprof/view_list.js" */

const SETUP = "What it ran on";

/**
 * The command's text does not show this table, so its columns get their titles here.
 * @param {Run} run
 * @param {Table<RowOf<"snapshot", "binding">>} binding
 */
function bindingCard(run, binding) {
    /** @type {Record<keyof RowOf<"snapshot", "binding">, string>} */
    const titles = { rank: "Rank", thread: "Thread", host: "Host", cpus: "Allowed CPUs" };
    const titleOf = new Map(Object.entries(titles));
    const columns = binding.columns.map((column) => ({
        ...column,
        title: titleOf.get(column.key) ?? null,
    }));
    const isBound = binding.rows.some(({ cpus }) => cpus !== null);
    return isBound && tableCard(run, { ...binding, columns }, { title: "Binding" });
}

/** @param {Run} run */
async function draw(run) {
    const [info, snapshot] = await Promise.all([run.report("info"), run.report("snapshot")]);
    const factsUnder = (/** @type {string} */ title) =>
        info.facts.filter(({ heading }) => heading === title);
    return [
        tableCard(run, info.table("positions")),
        card("Run", { id: "run" }, factList(factsUnder("Run"))),
        card(SETUP, { id: "setup" }, factList(factsUnder(SETUP))),
        ...otherTables(run, info, ["positions"]),
        bindingCard(run, snapshot.table("binding")),
        notes(run, info),
        h("p", { class: "notes" }, `This page was written by tprof ${run.index.version}.`),
    ];
}

/** @type {View} */
export const runView = { title: "Run", command: "info", adviceLink: "See the run", draw };
