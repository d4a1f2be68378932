/* The view of the profile: the flame graph, the tables, one function's details and the call tree. */
import { linkTo, saveSettings, setting } from "tprof/address.js";
import { Run } from "tprof/data.js";
import { fill, h } from "tprof/dom.js";
import { functionDetails } from "tprof/functions/details.js";
import { buildTree } from "tprof/widgets/call_tree.js";
import { notes, notice } from "tprof/widgets/cards.js";
import { functionLink, markOf } from "tprof/widgets/cells.js";
import { emptyView } from "tprof/widgets/empty_view.js";
import { flameCard } from "tprof/widgets/flame.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";
import { TreeTable } from "tprof/widgets/tree_table.js";

/** @import { Report } from "tprof/report.js" */
/** @import { TreeNode } from "tprof/widgets/call_tree.js" */
/** @import { View } from "tprof/view_list.js" */

const TABLE_ROWS = 8;

/**
 * The name that this run has for a function of either run. An edit may move a parallel region to
 * another line, which is a part of its name.
 * @param {Run} run
 * @param {string} name
 */
async function nameIn(run, name) {
    if (run.index.runs.length < 2) return name;
    const diff = await new Run(run.index, 1).report("diff");
    const rows = [...diff.rows("functions"), ...diff.rows("sampled")];
    return run.number === 0
        ? (rows.find((row) => row.name === name)?.before_name ?? name)
        : (rows.find((row) => row.before_name === name)?.name ?? name);
}

/**
 * @param {Run} run
 * @param {Report<"summary">} summary
 */
function uninstrumentedNotice(run, summary) {
    const hasOwn = summary.rows("functions").some(({ kind }) => kind === "user");
    if (hasOwn || summary.rows("sampled").length > 0) return null;
    return notice(
        "The program's own functions are not in this profile. ",
        !run.isEmpty("hotspots") &&
            h("a", { href: linkTo("hotspots") }, "Their samples are under Hot spots."),
    );
}

/** @param {Run} run */
async function draw(run) {
    const wanted = setting("function");
    const [summary, calls, callers, rankTimes, first] = await Promise.all([
        run.report("summary"),
        run.report("tree"),
        run.report("callers"),
        run.part("rank_times"),
        wanted === null ? null : nameIn(run, wanted),
    ]);
    if (summary.rows("functions").length === 0) return emptyView(run, summary, "No functions");

    const details = h("div", { class: "stack", tabindex: -1, "data-wanted": wanted !== null });
    const profile = { run, summary, callers, rankTimes, link: choosingLink };

    /** @param {string} name */
    function choose(name) {
        saveSettings({ function: name });
        fill(details, functionDetails(profile, name));
        treeTable.follow(name, true);
    }

    /**
     * Makes a link that shows a function's details without drawing the whole view again.
     * @param {string} name
     * @param {string | false} mark
     * @param {TreeNode} [node] if the link is in the tree
     */
    function choosingLink(name, mark, node) {
        const link = functionLink(run, name, mark);
        link.addEventListener("click", (event) => {
            if (event.ctrlKey || event.metaKey || event.shiftKey) return;
            event.preventDefault();
            choose(name);
            if (node) treeTable.focus(node, "a");
            else details.focus({ preventScroll: true });
            details.scrollIntoView({ block: "nearest" });
        });
        return link;
    }

    const tree = buildTree(run, calls.table("merged"), calls.data.left_out, (row) => ({
        ...{ name: row.name, depth: row.depth, share: row.share, calls: row.calls },
        ...{ total: row.inclusive_s, self: row.exclusive_s, mark: markOf(row) },
    }));
    const isSampled = tree.nodes.some(({ mark }) => mark === "sampled");
    const basis = [
        "Summed over all threads.",
        isSampled && "Times that are marked sampled or estimated come from samples.",
        tree.roots.length > 1 &&
            "A device's work overlaps the threads' time, and is not a part of it.",
    ]
        .filter(Boolean)
        .join(" ");
    const treeTable = new TreeTable(tree, {
        hint: basis,
        times: [
            ["inclusive_s", "Inclusive"],
            ["exclusive_s", "Exclusive"],
        ],
        name: (node) => choosingLink(node.name, node.mark, node),
    });
    const chosen = first ?? callers.rows("merged")[0]?.name ?? summary.rows("functions")[0].name;

    fill(details, functionDetails(profile, chosen));
    treeTable.follow(chosen, first !== null && setting("tree.folds") === null);
    return [
        uninstrumentedNotice(run, summary),
        flameCard(run, tree, `Width is time. Click a function to zoom. ${basis}`, ({ name }) =>
            choose(name),
        ),
        tableCard(run, summary.table("functions"), {
            title: "Recorded functions",
            hint: "Summed over all threads; Min, Mean and Max are one rank's exclusive time. Choose a name for its ranks, callers and callees.",
            rows: TABLE_ROWS,
            cells: { Function: (row) => choosingLink(row.name, markOf(row)) },
        }),
        tableCard(run, summary.table("sampled"), {
            hint: "They divide the exclusive time of .application, phases and OpenMP constructs. Starved is the time in which one was kept off a CPU.",
            rows: TABLE_ROWS,
            cells: { Function: (row) => choosingLink(row.name, false) },
        }),
        details,
        treeTable.element,
        ...otherTables(run, summary, ["functions", "sampled"]),
        notes(run, summary),
    ];
}

/** @type {View} */
export const functionsView = { title: "Functions", draw };
