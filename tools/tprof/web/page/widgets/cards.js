/* The small pieces that views are made of. A card is a box with a title. */
import { h } from "tprof/dom.js";
import { capitalise, inWords } from "tprof/format.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Fact, Row, Table } from "tprof/types/report.js" */

/**
 * @param {Child} title
 * @param {{hint?: Child | Child[], tools?: Child | Child[], id?: string}} options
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

/**
 * Puts cards side by side, where there is room.
 * @param {Child[]} cards
 */
export function columns(...cards) {
    return cards.some(Boolean) && h("div", { class: "columns" }, cards);
}

/**
 * Puts cards under each other, within one of the columns.
 * @param {Child[]} cards
 */
export function stack(...cards) {
    return cards.some(Boolean) && h("div", { class: "stack" }, cards);
}

/**
 * Makes a fact's value. Like every figure on the page, it says which report and key it is from.
 * @param {Fact} fact
 */
export function factValue({ commandLine, key, value, unit }) {
    return h("span", { "data-report": commandLine, "data-fact": key }, inWords(value, unit));
}

/**
 * Returns a function that makes a figure of one row, for use outside its table.
 * @template {Row} R
 * @param {Table<R>} table
 * @param {R} row
 */
export function figure({ key: name, columns: all, rows, commandLine }, row) {
    return (/** @type {keyof R & string} */ key) => {
        const unit = all.find((column) => column.key === key)?.unit ?? "text";
        const source = {
            "data-report": commandLine,
            "data-fact": `${name}.${rows.indexOf(row)}.${key}`,
        };
        return h("span", source, inWords(row[key], unit));
    };
}

/**
 * Shows a few facts, each in a box of its own and in large type. One without a value takes none.
 * @param {Fact[]} facts
 */
export function tiles(facts) {
    /* An indented fact is a part of the one above it. */
    const titleOf = (/** @type {Fact} */ fact) => {
        const whole = facts
            .slice(0, facts.indexOf(fact))
            .findLast(({ title }) => /^\S/.test(title));
        return fact.title.startsWith(" ") && whole
            ? `${whole.title} ${fact.title.trim()}`
            : fact.title;
    };
    const tile = (/** @type {Fact} */ fact) =>
        h(
            "div",
            { class: "tile" },
            h("dt", {}, capitalise(titleOf(fact))),
            h("dd", {}, factValue(fact)),
            fact.remark && h("dd", { class: "hint" }, fact.remark),
        );
    const known = facts.filter(({ value }) => value !== null);
    return known.length > 0 && h("dl", { class: "tiles" }, known.map(tile));
}

/**
 * Puts the facts that have a value into the sentences of a card's hint.
 * @param {Fact[]} facts
 */
export function factsInLine(facts) {
    return facts
        .filter(({ value }) => value !== null)
        .flatMap((fact) => [
            `${fact.title}: `,
            factValue(fact),
            fact.remark && `, ${fact.remark}`,
            ". ",
        ]);
}

/** @param {Fact[]} facts */
export function factList(facts) {
    const lines = facts.flatMap((fact) => [
        h("dt", { class: fact.title.startsWith(" ") && "inner" }, fact.title),
        h(
            "dd",
            {},
            factValue(fact),
            fact.remark && h("span", { class: "hint" }, ` ${fact.remark}`),
        ),
    ]);
    return h("dl", { class: "facts" }, lines);
}

/**
 * A report's notes, except for those that are already shown as banners.
 * @param {Run | null} run
 * @param {{notes: string[]}} report
 */
export function ownNotes(run, report) {
    return report.notes.filter((note) => !run?.warnings.includes(note));
}

/**
 * @param {Run | null} run
 * @param {{notes: string[]}} report
 */
export function notes(run, report) {
    const own = ownNotes(run, report);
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
 * Makes the card that a view shows when the run has no data for it.
 * @param {Child} title
 * @param {string | string[]} explanation
 * @param {string} [command] the command line that would collect the data
 */
export function noDataCard(title, explanation, command) {
    return h(
        "section",
        { class: "card nothing" },
        h("h2", {}, title),
        [explanation].flat().map((text) => h("p", {}, text)),
        command && h("pre", {}, command),
    );
}

/**
 * A sentence that the reader must not miss, such as that something failed or is left out.
 * @param {(Child | Child[])[]} text
 */
export function notice(...text) {
    return h("p", { class: "banner", role: "note" }, ...text);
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
