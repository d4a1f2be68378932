/* One command's report, as report_json.c writes it. */

/** @import { Unit } from "tprof/format.js" */
/** @typedef {Record<string, any>} Row keyed as in the command's JSON */
/** @typedef {{key: string, title: string | null, unit: Unit}} Column text shows those with titles */

/**
 * @typedef {object} Matrix sums for each pair of blocks of ranks, sender by sender
 * @property {number} ranks
 * @property {number} block ranks in each
 * @property {number} size blocks on each side
 * @property {number[]} messages
 * @property {number[]} bytes
 */

/**
 * @typedef {object} Table
 * @property {string | null} key
 * @property {string | null} title
 * @property {Column[]} columns
 * @property {Row[]} rows the first ones, if the page has no room for all
 * @property {number} total
 * @property {boolean} in_text
 * @property {string | null} if_empty
 * @property {Matrix} [matrix]
 */

/**
 * @typedef {object} Fact
 * @property {string | null} heading
 * @property {string | null} key
 * @property {string} title
 * @property {Unit} unit
 * @property {unknown} value
 * @property {string | null} remark
 */

export class Report {
    /**
     * @param {string} command
     * @param {{data: Row, facts: Fact[], tables: Table[]} | null} part null if the command failed
     */
    constructor(command, part) {
        this.command = command;
        /** The command's JSON without its tables. */
        this.data = part?.data ?? {};
        this.facts = part?.facts ?? [];
        this.tables = part?.tables ?? [];
        /** @type {string[]} */
        this.notes = this.data.notes ?? [];
    }

    /** @param {string} key */
    table(key) {
        return this.tables.find((table) => table.key === key);
    }

    /** @param {string} key */
    rows(key) {
        return this.table(key)?.rows ?? [];
    }
}
