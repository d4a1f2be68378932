/* What the run was: its command, hosts and binding, and what was throttled or lost. */
import { h } from "tprof/dom.js";
import { card, factList, notes } from "tprof/widgets/cards.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @param {import("tprof/data.js").Run} run */
export async function runView(run) {
    const [info, snapshot] = await Promise.all([run.report("info"), run.report("snapshot")]);
    const binding = snapshot.table("binding");
    /** @type {Record<string, string>} */
    const titles = { rank: "Rank", thread: "Thread", host: "Host", cpus: "Allowed CPUs" };
    const columns =
        binding?.columns.map((column) => ({ ...column, title: titles[column.key] ?? null })) ?? [];
    const isBound = binding?.rows.some(({ cpus }) => cpus !== null);
    return [
        tableCard(run, "info", info.table("positions")),
        card("Run", { id: "run" }, factList(info.facts)),
        ...otherTables(run, info, ["positions"]),
        binding &&
            isBound &&
            tableCard(run, "snapshot", { ...binding, columns }, { title: "Binding" }),
        notes(run, info),
        h("p", { class: "notes" }, `This page was written by tprof ${run.index.version}.`),
    ];
}
