/* Searches and orders the rows of a table. */
import { matches } from "tprof/dom.js";
import { inWords } from "tprof/format.js";
import { isText } from "tprof/widgets/cells.js";

/** @import { Column, Row, Value } from "tprof/types/report.js" */

const EXTREME = /^(min|max|worst)_/;

/** @param {Column} column */
export function holdsRanks({ key, unit }) {
    return /^(\w*rank|from|to|ranks)$/.test(key) && (unit === "id" || unit === "text");
}

/**
 * @param {Value} ranks a number, or a list such as "0-3,8"
 * @param {number} rank
 */
function hasRank(ranks, rank) {
    return [...String(ranks).matchAll(/(\d+)(?:-(\d+))?/g)].some(
        ([, first, last = first]) => Number(first) <= rank && rank <= Number(last),
    );
}

/**
 * A number, with or without the word "rank", finds that rank's rows if there are any. Where ranks
 * only say who had the least or the most, a bare number also finds names.
 * @template {Row} R
 * @param {R[]} rows
 * @param {Column[]} columns
 * @param {string} query
 */
export function searchRows(rows, columns, query) {
    if (query.trim() === "") return [...rows];
    const rank = query.match(/^\s*(?:rank\s*)?(\d+)\s*$/i)?.[1];
    const ranked = rank === undefined ? [] : columns.filter(holdsRanks);
    const texts = columns.filter(isText);
    const isOfRank = (/** @type {R} */ row) =>
        ranked.some(({ key }) => hasRank(row[key], Number(rank)));
    const hasText = (/** @type {R} */ row) =>
        texts.some(({ key, unit }) => row[key] !== null && matches(inWords(row[key], unit), query));
    const isByRank = ranked.some(({ key }) => !EXTREME.test(key)) && rows.some(isOfRank);

    return rows.filter((row) => isOfRank(row) || (!isByRank && hasText(row)));
}

/**
 * Returns a function that compares rows by a column. A value that was not measured comes last in
 * either direction.
 * @param {Column} column
 * @param {boolean} descending
 */
export function orderBy(column, descending) {
    const collator = new Intl.Collator("en", { numeric: true });
    return (/** @type {Row} */ left, /** @type {Row} */ right) => {
        const [a, b] = [left[column.key], right[column.key]];
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        const ascending = isText(column)
            ? collator.compare(String(a), String(b))
            : Number(a) - Number(b);
        return descending ? -ascending : ascending;
    };
}
