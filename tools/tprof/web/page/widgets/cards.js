/* The boxes that views are made of. */
import { h } from "tprof/dom.js";
import { capitalise, inWords } from "tprof/format.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Fact, Report } from "tprof/report.js" */

/**
 * @param {string} title
 * @param {{hint?: string, tools?: Child, id?: string}} options
 * @param {(Child | Child[])[]} content
 */
export function card(title, { hint, tools, id }, ...content) {
    const heading = h("div", {}, h("h2", {}, title), hint && h("p", { class: "hint" }, hint));
    return h(
        "section",
        { class: "card", "data-card": id },
        h("div", { class: "card-head" }, heading, tools),
        ...content,
    );
}

/** @param {Child[]} cards side by side, where there is room */
export function columns(...cards) {
    return cards.some(Boolean) && h("div", { class: "columns" }, cards);
}

/** @param {Fact[]} facts a few, each in large type */
export function tiles(facts) {
    const tile = (/** @type {Fact} */ fact) =>
        h(
            "div",
            { class: "tile" },
            h("dt", {}, capitalise(fact.title)),
            h("dd", { "data-fact": fact.key }, inWords(fact.value, fact.unit)),
            fact.remark && h("dd", { class: "hint" }, fact.remark),
        );
    return facts.length > 0 && h("dl", { class: "tiles" }, facts.map(tile));
}

/** @param {Fact[]} facts */
export function factList(facts) {
    const lines = facts.flatMap((fact) => [
        h("dt", { class: fact.title.startsWith(" ") && "inner" }, fact.title),
        h(
            "dd",
            {},
            h("span", { "data-fact": fact.key }, inWords(fact.value, fact.unit)),
            fact.remark && h("span", { class: "hint" }, ` ${fact.remark}`),
        ),
    ]);
    return h("dl", { class: "facts" }, lines);
}

/**
 * What the command has to add, but for the warnings that the frame shows.
 * @param {Run} run
 * @param {Report} report
 */
export function notes(run, report) {
    const own = report.notes.filter((note) => !run.warnings.includes(note));
    return (
        own.length > 0 &&
        h(
            "ul",
            { class: "notes" },
            own.map((note) => h("li", {}, note)),
        )
    );
}

/**
 * Stands in for a view that has no data.
 * @param {string} title
 * @param {string} explanation
 * @param {string} [command] that collects it
 */
export function noDataCard(title, explanation, command) {
    return h(
        "section",
        { class: "card nothing" },
        h("h2", {}, title),
        h("p", {}, explanation),
        command && h("pre", {}, command),
    );
}

/** @param {string} colour */
export function swatch(colour) {
    return h("i", { class: "swatch", style: `background: var(--${colour})` });
}

/** @param {{title: string, colour: string}[]} entries */
export function legend(entries) {
    const items = entries.map(({ title, colour }) => h("li", {}, swatch(colour), title));
    return h("ul", { class: "legend" }, items);
}

/**
 * @param {number | null} fraction
 * @param {string} colour
 */
export function meter(fraction, colour = "accent") {
    const width = 100 * Math.max(0, Math.min(1, fraction ?? 0));
    const bar = h("i", { style: `width: ${width}%; background: var(--${colour})` });
    return h("span", { class: "meter", "aria-hidden": "true" }, bar);
}
