/* What the cells of a table hold. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { inWords } from "tprof/format.js";
import { namePieces } from "tprof/names.js";
import { meter, swatch } from "tprof/widgets/cards.js";
import { nameElement } from "tprof/widgets/name.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Column, Command, Row } from "tprof/types/report.js" */

/** @type {Set<Command>} in these commands' tables, a function's name links to its details */
const LINKED = new Set(["summary", "waits", "mpi", "callers"]);

/** @param {Column} column */
export function isText(column) {
    return column.unit === "text" || column.unit === "path";
}

/**
 * The word that qualifies a function's figures, if its row has one.
 * @param {{throttled?: unknown, sampled?: unknown, estimated?: unknown, inlined?: unknown}} row
 */
export function markOf(row) {
    const marks = /** @type {const} */ (["sampled", "estimated", "throttled", "inlined"]);
    return marks.find((mark) => row[mark] === true) ?? false;
}

/**
 * Makes a link from a function's name to its details.
 * @param {Run} run
 * @param {string} name
 * @param {string | false} [mark]
 * @param {string} href
 */
export function functionLink(run, name, mark, href = linkTo("functions", { function: name })) {
    const around = {
        before: swatch(run.kindOf(name)),
        mark: mark || (run.throttled.has(name) && "throttled"),
    };
    return h("a", { href }, nameElement(name, around));
}

/** @param {number | null} fraction */
export function shareBar(fraction) {
    return [meter(fraction), h("span", { class: "share" }, inWords(fraction, "fraction"))];
}

/**
 * A name stays on one line, and a sentence wraps.
 * @param {string} text
 */
function textContent(text) {
    return text.includes(" ") && namePieces(text).length === 1 ? text : nameElement(text);
}

/**
 * @param {Run | null} run
 * @param {Command} command
 * @param {Column} column
 * @param {Row} row
 */
export function cellContent(run, command, column, row) {
    const value = row[column.key];
    const text = inWords(value, column.unit);
    if (value === null) return h("span", { class: "hint" }, text);
    if (column.unit === "fraction") return shareBar(Number(value));
    if (!isText(column)) return text;
    if (column.title !== "Function") return textContent(text);
    /* A column without a key holds the label that the command's text makes of the whole name. */
    const name = column.key.startsWith("#") ? String(row.function ?? row.name ?? text) : text;
    return run && LINKED.has(command)
        ? functionLink(run, name, markOf(row))
        : nameElement(name, { mark: markOf(row) });
}
