/* A table that sorts and searches, and keeps both in the address. */
import { linkTo, saveSettings, setting } from "tprof/address.js";
import { button, fill, h, matches, searchBox } from "tprof/dom.js";
import { capitalise, count, inWords } from "tprof/format.js";
import { card, meter, swatch } from "tprof/widgets/cards.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { Column, Command, Row, Table, TableKey } from "tprof/types/report.js" */

/**
 * A column is named by its key. The one that is titled "Function" often has no key of its own, so
 * it goes by that title.
 * @template R
 * @typedef {(keyof R & string) | "Function"} ColumnName
 */

/**
 * @template R
 * @typedef {object} TableOptions
 * @property {string} [title] replaces the table's own title
 * @property {string} [hint]
 * @property {number} [rows] the number of rows that are shown at first
 * @property {boolean} [isBrief] shows only those rows, and no search box
 * @property {ColumnName<R>[]} [only] the columns to show
 * @property {Partial<Record<ColumnName<R>, (row: R) => Child>>} [cells] draws a column's cells
 */

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
/** @type {Set<Command>} in these commands' tables, a function's name links to its details */
const LINKED = new Set(["summary", "waits", "mpi", "diff"]);
const NAME_TITLES = /^(function|file|kernel|module|rank)$/i;

/** @param {Column} column */
function isText(column) {
    return column.unit === "text" || column.unit === "path";
}

/**
 * Makes a link from a function's name to its details.
 * @param {Run | null} run
 * @param {string} name
 * @param {string} label
 */
export function functionLink(run, name, label = name) {
    const href = linkTo("functions", { function: name });
    return h("a", { href }, swatch(run?.kindOf(name) ?? "user"), label);
}

/**
 * Chooses and orders the columns. A command's text puts the name last, where it may be long, but
 * the page puts it first.
 * @param {Table} table
 * @param {string[] | undefined} only
 */
function shownColumns(table, only) {
    const shown = table.columns.filter((column) => {
        const isWanted = only?.includes(column.key) || only?.includes(`${column.title}`);
        return column.title && (!only || isWanted);
    });
    const name = shown.findLast(({ title }) => NAME_TITLES.test(title ?? ""));
    const moves = name && shown[0].unit !== "id" && !isText(shown[0]);
    return moves ? [name, ...shown.filter((column) => column !== name)] : shown;
}

/**
 * @param {Run | null} run
 * @param {Column} column
 * @param {Row} row
 * @param {boolean} hasLinks whether its functions are those of the profile
 */
function cellContent(run, column, row, hasLinks) {
    const value = row[column.key];
    const text = inWords(value, column.unit);
    if (value === null) return h("span", { class: "hint" }, text);
    if (column.unit === "fraction")
        return [meter(Number(value)), h("span", { class: "share" }, text)];
    if (column.title !== "Function" || !hasLinks) return text;
    /* A column without a key holds a label, which may say more than the row's `name`. */
    return functionLink(run, column.key.startsWith("#") ? String(row.name ?? text) : text, text);
}

/**
 * Returns a function that compares rows by a column. A value that was not measured comes last in
 * either direction.
 * @param {Column} column
 * @param {boolean} descending
 */
function order(column, descending) {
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

/** @template {Row} R */
class TableWidget {
    /**
     * @param {Run | null} run
     * @param {Table<R>} table
     * @param {TableOptions<R>} options
     */
    constructor(run, table, options) {
        this.run = run;
        this.table = options.isBrief
            ? { ...table, rows: table.rows.slice(0, options.rows), total: 0 }
            : table;
        /** @type {Partial<Record<string, (row: R) => Child>>} */
        this.cells = options.cells ?? {};
        this.id = table.key ?? `table${table.title?.length}`;
        this.columns = shownColumns(table, options.only);
        this.limit =
            options.rows ?? (table.rows.length <= 1.5 * FIRST_ROWS ? Infinity : FIRST_ROWS);
        this.heads = this.columns.map((column) => this.head(column));
        this.body = h("tbody");
        this.foot = h("div", { class: "table-foot hint", role: "status" });

        const grid = h("table", {}, h("thead", {}, h("tr", {}, this.heads)), this.body);
        const search =
            !options.isBrief &&
            (table.rows.length > FIRST_ROWS / 2 || table.key === "functions") &&
            this.columns.some(isText) &&
            this.search();
        this.element = card(
            options.title ?? table.title ?? this.id,
            { hint: options.hint, tools: search, id: this.id },
            h("div", { class: "table" }, grid),
            this.foot,
        );
        this.draw();
    }

    search() {
        return searchBox("Search", setting(`${this.id}.find`) ?? "", (text) => {
            saveSettings({ [`${this.id}.find`]: text });
            this.draw();
        });
    }

    /** @param {Column} column */
    head(column) {
        const sort = () => {
            const up = column.key;
            const [first, second] =
                isText(column) || column.unit === "id" ? [up, `-${up}`] : [`-${up}`, up];
            saveSettings({
                [`${this.id}.sort`]: setting(`${this.id}.sort`) === first ? second : first,
            });
            this.draw();
        };
        return h(
            "th",
            { scope: "col", class: isText(column) && "text" },
            button(capitalise(column.title ?? ""), sort),
        );
    }

    /** @param {R} row */
    line(row) {
        const cells = this.columns.map((column) => {
            const own = this.cells[column.key] ?? this.cells[column.title ?? ""];
            const title = isText(column) && inWords(row[column.key], column.unit);
            const attributes = { class: isText(column) && "text", "data-key": column.key, title };
            return h(
                "td",
                attributes,
                own ? own(row) : cellContent(this.run, column, row, LINKED.has(this.table.command)),
            );
        });
        return h("tr", {}, cells);
    }

    chosenRows() {
        const query = setting(`${this.id}.find`) ?? "";
        const sort = setting(`${this.id}.sort`);
        const texts = this.columns.filter(isText);
        const rows = this.table.rows.filter(
            (row) =>
                !query || texts.some(({ key, unit }) => matches(inWords(row[key], unit), query)),
        );
        this.columns.forEach((column, i) => {
            const descending = sort === `-${column.key}`;
            this.heads[i].removeAttribute("aria-sort");
            if (!descending && sort !== column.key) return;
            this.heads[i].setAttribute("aria-sort", descending ? "descending" : "ascending");
            rows.sort(order(column, descending));
        });
        return rows;
    }

    draw() {
        const rows = this.chosenRows();
        const { total, rows: held } = this.table;
        const more = () => {
            this.limit += MORE_ROWS;
            this.draw();
        };
        fill(
            this.body,
            rows.slice(0, this.limit).map((row) => this.line(row)),
        );
        fill(
            this.foot,
            rows.length === 0 && "Nothing matches the search.",
            rows.length > this.limit && [
                button("Show more", more),
                `${count(this.limit)} of ${count(rows.length)} rows`,
            ],
            total > held.length &&
                ` This page has room for ${count(held.length)} of ${count(total)} rows; ` +
                    `tprof ${this.table.command} --format csv has all.`,
        );
    }
}

/**
 * Makes the card of a table. An empty table gets one only if it has something to say instead.
 * @template {Row} R
 * @param {Run | null} run
 * @param {Table<R>} table
 * @param {TableOptions<NoInfer<R>>} options
 */
export function tableCard(run, table, options = {}) {
    if (table.rows.length > 0) return new TableWidget(run, table, options).element;
    if (!table.if_empty) return null;
    return card(options.title ?? table.title ?? "", {}, h("p", { class: "hint" }, table.if_empty));
}

/**
 * Makes a card of each table that the command's text shows, except for those that the view has
 * placed or drawn itself.
 * @template {Command} C
 * @param {Run | null} run
 * @param {Report<C>} report
 * @param {readonly (TableKey<NoInfer<C>> | null)[]} placed null stands for the tables without a key
 */
export function otherTables(run, report, placed) {
    return report.tables
        .filter((table) => table.in_text && !placed.some((key) => key === table.key))
        .map((table) => tableCard(run, table));
}
