/* The snapshot's advice, with links to its evidence. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { shortName } from "tprof/names.js";
import { card, figure } from "tprof/widgets/cards.js";
import { withShortNames } from "tprof/widgets/name.js";

/** @import { Report } from "tprof/report.js" */
/** @import { RowOf, Table } from "tprof/types/report.js" */
/** @import { NamedView } from "tprof/view_list.js" */
/** @typedef {RowOf<"snapshot", "advice">} Advice */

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
 * Advice on a call of MPI or I/O has as its function the one that makes the call.
 * @param {Advice} advice
 * @param {Set<string>} recorded the functions that are in the timeline
 */
function functionLinks(advice, recorded) {
    const name = advice.call ?? advice.function;
    if (name === null) return [];
    const href = linkTo("functions", { function: name });
    return [
        h("a", { href, title: name }, `${shortName(name)} on each rank`),
        recorded.has(name) &&
            h("a", { href: linkTo("timeline", { find: name }) }, "In the timeline"),
    ];
}

/**
 * @param {Table<Advice>} table
 * @param {Advice} advice
 */
function gainOf(table, advice) {
    const gain = [figure(table, advice)("gain_s"), h("span", { class: "hint" }, "to gain")];
    return advice.gain_s !== null && h("span", { class: "gain" }, gain);
}

/**
 * The words before the first colon name the fault.
 * @param {string} text
 * @param {string[]} names
 */
function sentences(text, names) {
    const fault = text.match(/^[^:]*: /)?.[0] ?? "";
    return h("p", {}, h("strong", {}, fault), withShortNames(text.slice(fault.length), names));
}

/** @param {Report<"snapshot">} snapshot */
function unexamined(snapshot) {
    const rows = snapshot.rows("not_examined");
    const items = rows.map(({ what, why }) => h("li", {}, `${what}: ${why}`));
    return (
        rows.length > 0 &&
        h(
            "details",
            { class: "hint foot" },
            h("summary", {}, `Not examined: ${rows.map(({ what }) => what).join(", ")}`),
            h("ul", {}, items),
        )
    );
}

/**
 * @param {Report<"snapshot">} snapshot
 * @param {Report<"summary">} summary
 * @param {string[]} names of the run's functions
 * @param {NamedView[]} views
 */
export function adviceCard(snapshot, summary, names, views) {
    const table = snapshot.table("advice");
    const recorded = new Set(summary.rows("functions").map(({ name }) => name));
    const items = table.rows.map((advice) => {
        const links = [evidenceLink(advice.command, views), ...functionLinks(advice, recorded)];
        const text = h("div", {}, sentences(advice.text, names), h("p", { class: "links" }, links));
        return h("li", {}, gainOf(table, advice), text);
    });
    const hint =
        table.rows.some(({ gain_s: gain }) => gain !== null) &&
        "Each gain is an upper estimate, and gains may overlap.";
    return card(
        table.title ?? "",
        { id: "advice", hint },
        items.length > 0 ? h("ol", { class: "advice" }, items) : h("p", {}, snapshot.data.verdict),
        unexamined(snapshot),
    );
}
