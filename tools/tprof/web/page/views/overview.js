/* The view of tprof snapshot: the main figures, the advice and the efficiencies. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { inWords, seconds } from "tprof/format.js";
import { card, columns, factList, meter, notes, tiles } from "tprof/widgets/cards.js";
import { courseCards } from "tprof/widgets/course.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { Fact, RowOf } from "tprof/types/report.js" */
/** @import { NamedView, View } from "tprof/view_list.js" */

/** An efficiency below this counts as poor. */
const ACCEPTABLE = 0.8;
const LARGEST_FUNCTIONS = 8;

/**
 * Makes the link to the view that shows the evidence for a piece of advice.
 * @param {string} commandLine what the advice says to run, such as "tprof waits"
 * @param {NamedView[]} views
 */
function evidenceLink(commandLine, views) {
    const wanted = commandLine.split(" ")[1].replace(/^loops$/, "hotspots");
    const view = views.find(({ command }) => command === wanted);
    return view?.adviceLink
        ? h("a", { href: linkTo(view.name) }, view.adviceLink)
        : h("a", { href: linkTo("functions") }, "See the functions");
}

/**
 * @param {RowOf<"snapshot", "advice">} advice
 * @param {{recorded: Set<string>, sampled: Set<string>}} profiled the functions that have details to show
 * @param {NamedView[]} views
 */
function adviceItem(advice, profiled, views) {
    const name = advice.function;
    const links = name !== null &&
        (profiled.recorded.has(name) || profiled.sampled.has(name)) && [
            h("a", { href: linkTo("functions", { function: name }) }, "Its time on each rank"),
            profiled.recorded.has(name) &&
                h("a", { href: linkTo("timeline", { find: name }) }, "In the timeline"),
        ];
    return h(
        "li",
        {},
        h(
            "span",
            { class: "gain" },
            advice.gain_s !== null && [
                seconds(advice.gain_s),
                h("span", { class: "hint" }, "to gain"),
            ],
        ),
        h(
            "div",
            {},
            h("p", {}, advice.text),
            h("p", { class: "links" }, evidenceLink(advice.command, views), links),
        ),
    );
}

/**
 * @param {Report<"snapshot">} snapshot
 * @param {Report<"summary">} summary
 * @param {NamedView[]} views
 */
function adviceCard(snapshot, summary, views) {
    const recorded = new Set(summary.rows("functions").map(({ name }) => name));
    const sampled = new Set(summary.rows("sampled").map(({ name }) => name));
    const items = snapshot
        .rows("advice")
        .map((advice) => adviceItem(advice, { recorded, sampled }, views));
    if (items.length > 0) {
        const hint = "Each gain is an upper estimate, and gains may overlap.";
        return card(
            "What to look at first",
            { id: "advice", hint },
            h("ol", { class: "advice" }, items),
        );
    }
    const unexamined = snapshot.rows("not_examined").map(({ what, why }) => `${what} (${why})`);
    return card(
        "What to look at first",
        { id: "advice" },
        h("p", {}, snapshot.data.verdict),
        h("p", { class: "hint" }, `Not examined: ${unexamined.join("; ")}.`),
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

/**
 * @param {Run} run
 * @param {NamedView[]} views
 */
async function draw(run, views) {
    const [snapshot, summary, course] = await Promise.all([
        run.report("snapshot"),
        run.report("summary"),
        run.report("course"),
    ]);
    const { facts } = snapshot;
    const efficiencies = snapshot.factsIn("efficiency");
    const headings = [...new Set(facts.map(({ heading }) => heading))];
    const under = (/** @type {string | null} */ title) =>
        facts.filter(({ heading }) => heading === title);
    const lists = headings
        .slice(1)
        .filter((title) => title !== efficiencies[0]?.heading)
        .map((title) => card(title ?? "", {}, factList(under(title))));
    const tables = snapshot.tables
        .filter((table) => table.in_text)
        .map((table) => tableCard(run, table));
    const largest = tableCard(run, summary.table("functions"), {
        title: "Where the time goes",
        hint: "Summed over all threads.",
        only: ["Function", "exclusive_s", "share"],
        rows: LARGEST_FUNCTIONS,
        isBrief: true,
    });
    const largestSampled = tableCard(run, summary.table("sampled"), {
        title: "Within that, by sampled function",
        hint: "Estimated, outside the recorded calls.",
        only: ["Function", "self_s", "share"],
        rows: LARGEST_FUNCTIONS,
        isBrief: true,
    });
    const warnings = snapshot.notes.filter(
        (note) => note.startsWith("Warning:") && !run.warnings.includes(note),
    );

    run.warnings.push(...warnings);
    return [
        tiles(under(headings[0]).filter(({ value }) => value !== null)),
        columns(adviceCard(snapshot, summary, views), efficiencyCard(efficiencies)),
        courseCards(course.rows("slices")),
        ...(largestSampled
            ? [columns(largest, largestSampled), columns(...tables)]
            : [columns(largest, ...tables)]),
        ...lists,
        notes(run, snapshot),
    ];
}

/** @type {View} */
export const overviewView = { title: "Overview", draw };
