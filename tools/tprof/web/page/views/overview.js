/* The snapshot: the main figures, the advice and the efficiencies. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { inWords, seconds } from "tprof/format.js";
import { card, columns, factList, meter, notes, tiles } from "tprof/widgets/cards.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Fact, Row, Report } from "tprof/report.js" */

const ACCEPTABLE = 0.8;
const LARGEST_FUNCTIONS = 8;

/** @type {Record<string, [view: string, title: string]>} by the command that advice names */
const EVIDENCE = {
    waits: ["waits", "See the waits"],
    mpi: ["mpi", "See the MPI calls"],
    omp: ["omp", "See the parallel regions"],
    io: ["io", "See the files"],
    hotspots: ["hotspots", "See the hot spots"],
    memory: ["memory", "See the heap"],
    gpu: ["gpu", "See the kernels"],
    info: ["run", "See the run"],
};

/**
 * @param {Row} advice
 * @param {Set<string>} profiled the functions that have details to show
 */
function adviceItem(advice, profiled) {
    const [view, title] = EVIDENCE[advice.command.split(" ")[1]] ?? [
        "functions",
        "See the functions",
    ];
    const name = advice.function;
    const links = profiled.has(name) && [
        h("a", { href: linkTo("functions", { function: name }) }, "Its time on each rank"),
        h("a", { href: linkTo("timeline", { find: name }) }, "In the timeline"),
    ];
    return h(
        "li",
        {},
        h(
            "span",
            { class: "gain" },
            seconds(advice.gain_s),
            h("span", { class: "hint" }, "to gain"),
        ),
        h(
            "div",
            {},
            h("p", {}, advice.text),
            h("p", { class: "links" }, h("a", { href: linkTo(view) }, title), links),
        ),
    );
}

/**
 * @param {Report} snapshot
 * @param {Report} summary
 */
function adviceCard(snapshot, summary) {
    const profiled = new Set(summary.rows("functions").map(({ name }) => name));
    const items = snapshot.rows("advice").map((advice) => adviceItem(advice, profiled));
    const verdict = !snapshot.data.healthy
        ? "In what was recorded"
        : snapshot.data.efficiency.parallel < ACCEPTABLE
          ? "No single fault would repay mending"
          : "This run looks healthy";
    if (items.length > 0) {
        const hint = "The largest gain comes first. Gains may overlap.";
        return card(
            "What to look at first",
            { id: "advice", hint },
            h("ol", { class: "advice" }, items),
        );
    }
    return card(
        "What to look at first",
        { id: "advice" },
        h("p", {}, `${verdict}: no imbalance, waiting, messaging or I/O stands out.`),
        h("a", { href: linkTo("functions") }, "See where the time goes"),
    );
}

/** @param {Fact[]} facts */
function efficiencyCard(facts) {
    const lines = facts.flatMap(({ key, title, value, remark }) => {
        const fraction = typeof value === "number" ? value : null;
        const bar = meter(fraction, (fraction ?? 0) < ACCEPTABLE ? "poor" : "good");
        return [
            h(
                "dt",
                { style: `padding-left: ${7 * title.search(/\S/)}px` },
                title,
                remark && h("p", { class: "hint" }, remark),
            ),
            h("dd", { class: "bar" }, bar),
            h("dd", { "data-fact": key }, inWords(value, "fraction")),
        ];
    });
    const hint = facts[0]?.heading?.replace(/^Efficiency o/, "O");
    return card("Efficiency", { id: "efficiency", hint }, h("dl", { class: "bars" }, lines));
}

/** @param {Run} run */
export async function overviewView(run) {
    const [snapshot, summary] = await Promise.all([run.report("snapshot"), run.report("summary")]);
    const { facts } = snapshot;
    const efficiencies = facts.filter(({ key }) => key?.startsWith("efficiency."));
    const headings = [...new Set(facts.map(({ heading }) => heading))];
    const under = (/** @type {string | null} */ title) =>
        facts.filter(({ heading }) => heading === title);
    const lists = headings
        .slice(1)
        .filter((title) => title !== efficiencies[0]?.heading)
        .map((title) => card(title ?? "", {}, factList(under(title))));
    const tables = snapshot.tables
        .filter((table) => table.in_text)
        .map((table) => tableCard(run, "snapshot", table));
    const largest = tableCard(run, "summary", summary.table("functions"), {
        title: "Where the time goes",
        hint: "Summed over all threads.",
        only: ["Function", "exclusive_s", "share"],
        rows: LARGEST_FUNCTIONS,
        isBrief: true,
    });
    const warnings = snapshot.notes.filter(
        (note) => note.startsWith("Warning:") && !run.warnings.includes(note),
    );

    run.warnings.push(...warnings);
    return [
        tiles(under(headings[0]).filter(({ value }) => value !== null)),
        columns(adviceCard(snapshot, summary), efficiencyCard(efficiencies)),
        columns(largest, ...tables),
        ...lists,
        notes(run, snapshot),
    ];
}
