/* A table that sorts and searches, and keeps both in the address. */
import { saveSettings, linkTo, setting } from "tprof/address.js";
import { button, fill, h, matches, searchBox } from "tprof/dom.js";
import { capitalise, count, inWords } from "tprof/format.js";
import { card, meter, swatch } from "tprof/widgets/cards.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Column, Row, Report, Table } from "tprof/report.js" */

/**
 * @typedef {object} TableOptions
 * @property {string} [title] in place of the table's own
 * @property {string} [hint]
 * @property {number} [rows] shown at first
 * @property {boolean} [isBrief] with only those rows, and no search
 * @property {string[]} [only] the keys of the columns to show
 * @property {Record<string, (row: Row) => Child>} [cells] by a column's key or title
 */

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const LINKED = new Set(["summary", "waits", "mpi", "diff"]);
const NAME_TITLES = /^(function|file|kernel|module|rank)$/i;

/** @param {Column} column */
function isText(column) {
    return column.unit === "text" || column.unit === "path";
}

/**
 * A function's name, which leads to its details.
 * @param {Run} run
 * @param {string} name
 * @param {string} label
 */
export function functionLink(run, name, label = name) {
    const href = linkTo("functions", { function: name });
    return h("a", { href }, swatch(run.kindOf(name)), label);
}

/**
 * Text puts a name last, where it may be long. Here it comes first.
 * @param {Table} table
 * @param {TableOptions} options
 */
function shownColumns(table, options) {
    const shown = table.columns.filter((column) => {
        const isWanted =
            options.only?.includes(column.key) || options.only?.includes(`${column.title}`);
        return column.title && (!options.only || isWanted);
    });
    const name = shown.findLast(({ title }) => NAME_TITLES.test(title ?? ""));
    const moves = name && shown[0].unit !== "id" && !isText(shown[0]);
    return moves ? [name, ...shown.filter((column) => column !== name)] : shown;
}

/**
 * @param {Run} run
 * @param {Column} column
 * @param {Row} row
 * @param {boolean} hasLinks whether its functions are those of the profile
 */
function cellContent(run, column, row, hasLinks) {
    const value = row[column.key];
    const text = inWords(value, column.unit);
    if (value === null) return h("span", { class: "hint" }, text);
    if (column.unit === "fraction") return [meter(value), h("span", { class: "share" }, text)];
    if (column.title !== "Function" || !hasLinks) return text;
    return functionLink(run, column.key.startsWith("#") ? (row.name ?? text) : text, text);
}

/**
 * What was not measured comes last in either direction.
 * @param {Column} column
 * @param {boolean} descending
 */
function order(column, descending) {
    const collator = new Intl.Collator("en", { numeric: true });
    return (/** @type {Row} */ left, /** @type {Row} */ right) => {
        const [a, b] = [left[column.key], right[column.key]];
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        return (descending ? -1 : 1) * (isText(column) ? collator.compare(a, b) : a - b);
    };
}

class TableWidget {
    /**
     * @param {Run} run
     * @param {string} command
     * @param {Table} table
     * @param {TableOptions} options
     */
    constructor(run, command, table, options) {
        this.run = run;
        this.command = command;
        this.table = options.isBrief
            ? { ...table, rows: table.rows.slice(0, options.rows), total: 0 }
            : table;
        this.cells = options.cells ?? {};
        this.id = table.key ?? `table${table.title?.length}`;
        this.columns = shownColumns(table, options);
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

    /** @param {Row} row */
    line(row) {
        const cells = this.columns.map((column) => {
            const own = this.cells[column.key] ?? this.cells[column.title ?? ""];
            const title = isText(column) && inWords(row[column.key], column.unit);
            const attributes = { class: isText(column) && "text", "data-key": column.key, title };
            return h(
                "td",
                attributes,
                own ? own(row) : cellContent(this.run, column, row, LINKED.has(this.command)),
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
                    `tprof ${this.command} --format csv has all.`,
        );
    }
}

/**
 * @param {Run} run
 * @param {string} command
 * @param {Table | undefined} table
 * @param {TableOptions} options
 */
export function tableCard(run, command, table, options = {}) {
    if (table && table.rows.length > 0)
        return new TableWidget(run, command, table, options).element;
    if (!table?.if_empty) return null;
    return card(options.title ?? table.title ?? "", {}, h("p", { class: "hint" }, table.if_empty));
}

/**
 * The tables that the command prints, but for those that a view has placed or drawn itself.
 * @param {Run} run
 * @param {Report} report
 * @param {(string | null)[]} placed
 */
export function otherTables(run, report, placed = []) {
    return report.tables
        .filter((table) => table.in_text && !placed.includes(table.key))
        .map((table) => tableCard(run, report.command, table));
}
