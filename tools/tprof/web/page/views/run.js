/* The view of what the run was: its command, hosts, set-up and binding, and what was lost. */
import { h } from "tprof/dom.js";
import { card, columns, factList, notes } from "tprof/widgets/cards.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { View } from "tprof/view_list.js" */

const SETUP = "What it ran on";

/**
 * @param {Run} run
 * @param {Report<"snapshot">} snapshot
 */
function bindingCard(run, snapshot) {
    const binding = snapshot.table("binding");
    const titles = { rank: "Rank", thread: "Thread", host: "Host", cpus: "Allowed CPUs" };
    const isBound = binding.rows.some(({ cpus }) => cpus !== null);
    return isBound && tableCard(run, binding, { title: "Binding", titles });
}

/**
 * A result that does not say what its threads waited for still has their positions.
 * @param {Run} run
 * @param {Report<"snapshot">} snapshot
 * @param {Report<"info">} info
 */
function standingCards(run, snapshot, info) {
    const standing = snapshot.optionalTables(["places", "standing"])?.standing;
    const waiting = standing?.rows.filter((row) => row.waits_for !== null);
    return [
        tableCard(run, info.table("positions")),
        standing &&
            tableCard(run, standing, {
                title: "What each thread waited for",
                subset: waiting,
                titles: {
                    ...{
                        rank: "Rank",
                        thread: "Thread",
                        call: "In",
                        waits_for: "For rank",
                        tag: "Tag",
                    },
                    ...{ communicator: "Communicator", since_s: "Since", for_s: "For" },
                },
            }),
    ];
}

/** @param {Run} run */
async function draw(run) {
    const [info, snapshot] = await Promise.all([run.report("info"), run.report("snapshot")]);
    const factsUnder = (/** @type {string} */ title) =>
        info.facts.filter(({ heading }) => heading === title);
    const setup = factsUnder(SETUP);
    return [
        ...standingCards(run, snapshot, info),
        columns(
            card("Run", { id: "run" }, factList(factsUnder("Run"))),
            setup.length > 0 && card(SETUP, { id: "setup" }, factList(setup)),
        ),
        ...otherTables(run, info, ["positions"]),
        bindingCard(run, snapshot),
        notes(run, info),
        h("p", { class: "notes" }, `This page was written by tprof ${run.index.version}.`),
    ];
}

/** @type {View} */
export const runView = { title: "Run", command: "info", adviceLink: "See the run", draw };
