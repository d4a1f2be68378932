/* A table that sorts and searches, and keeps both in the address. */
import { numberSetting, saveSettings, setting } from "tprof/address.js";
import { button, fill, h, searchBox } from "tprof/dom.js";
import { capitalise, count, inWords } from "tprof/format.js";
import { card, notice } from "tprof/widgets/cards.js";
import { cellContent, isText } from "tprof/widgets/cells.js";
import { holdsRanks, orderBy, searchRows } from "tprof/widgets/row_choice.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Child } from "tprof/dom.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { Column, Command, Row, Table, TableKey } from "tprof/types/report.js" */

/**
 * A column is named by its key. One that only the command's text has goes by its title.
 * @template R
 * @typedef {(keyof R & string) | "Function" | "Line" | "In" | "Late because of"} ColumnName
 */

/**
 * @template R
 * @typedef {object} TableOptions
 * @property {string} [id] names the card and its settings; the default is the table's key
 * @property {string} [title] replaces the table's own title
 * @property {Child | Child[]} [hint]
 * @property {Child} [link] stands beside the title
 * @property {R[]} [subset] the rows to show, in their order
 * @property {number} [rows] the number of rows that are shown at first
 * @property {boolean} [isBrief] shows only those rows, and no search box
 * @property {boolean} [hasSearch] the default is a search box for more than a few rows
 * @property {ColumnName<R>[]} [only] the columns to show, in their order
 * @property {Partial<Record<keyof R, string>>} [titles] the same, for columns that need a title
 * @property {Partial<Record<ColumnName<R>, (row: R) => Child | Child[]>>} [cells] draws a column
 */

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const NAME_TITLES = /^(function|file|kernel|module|rank|region|barrier|where|program or library)$/i;
/** A column whose texts have more characters than this takes the width that the others leave. */
const SHORT_TEXT = 22;
/** Beyond this many, further characters do not win a column more of that width. */
const LONG_TEXT = 60;

/**
 * Chooses and orders the columns. A command's text puts the name last, where it may be long, but
 * the page puts it first.
 * @param {Column[]} columns
 * @param {{only?: string[], titles?: Partial<Record<string, string>>}} options
 */
function shownColumns(columns, { titles, only = titles && Object.keys(titles) }) {
    if (only) {
        return only
            .flatMap((name) => columns.filter(({ key, title }) => name === key || name === title))
            .map((column) => ({ ...column, title: titles?.[column.key] ?? column.title }));
    }
    const shown = columns.filter(({ title }) => title);
    const name = shown.findLast(({ title }) => NAME_TITLES.test(title ?? ""));
    const moves = name && shown[0].unit !== "id" && !isText(shown[0]);
    return moves ? [name, ...shown.filter((column) => column !== name)] : shown;
}

/**
 * Each column's share of the spare width, which is 0 for one that is as wide as its cells.
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
function spareShares(columns, rows) {
    const lengths = columns.map((column) => {
        const texts = isText(column)
            ? rows.map((row) => inWords(row[column.key], column.unit))
            : [];
        const longest = texts.reduce((a, text) => Math.max(a, text.length), 0);
        return longest > SHORT_TEXT ? Math.min(longest, LONG_TEXT) : 0;
    });
    const sum = lengths.reduce((a, b) => a + b, 0);
    return lengths.map((length) => length / (sum || 1));
}

/** @template {Row} R */
class TableWidget {
    /**
     * @param {Run | null} run
     * @param {Table<R>} table
     * @param {TableOptions<R>} options
     */
    constructor(run, table, options) {
        const { isBrief, subset = table.rows } = options;
        this.run = run;
        this.table = table;
        this.rows = isBrief ? subset.slice(0, options.rows) : subset;
        this.numbers = new Map(table.rows.map((row, i) => [row, i]));
        /** @type {Partial<Record<string, (row: R) => Child | Child[]>>} */
        this.cells = options.cells ?? {};
        this.id = options.id ?? table.key ?? `${table.title}`.toLowerCase().replace(/\W+/g, "-");
        this.columns = shownColumns(table.columns, options);
        this.shares = spareShares(this.columns, this.rows.slice(0, MORE_ROWS));
        this.firstRows = options.rows ?? FIRST_ROWS;
        this.heads = this.columns.map((column, i) => this.head(column, this.shares[i]));
        this.body = h("tbody");
        this.more = button("Show more", () => this.showMore());
        this.status = h("span", { role: "status" });
        this.foot = h("div", { class: "table-foot hint" }, this.more, this.status);

        const source = { "data-report": table.commandLine, "data-table": table.key };
        const grid = h("table", source, h("thead", {}, h("tr", {}, this.heads)), this.body);
        const isSearched = setting(`${this.id}.find`) !== null || table.key === "functions";
        const search =
            (options.hasSearch ?? !isBrief) &&
            (isSearched || this.rows.length > FIRST_ROWS / 2) &&
            this.columns.some((column) => isText(column) || holdsRanks(column)) &&
            this.search();
        this.element = card(
            options.title ?? table.title ?? this.id,
            { hint: options.hint, tools: [options.link, search], id: this.id },
            h("div", { class: "table" }, grid),
            this.foot,
            !isBrief && cutNotice(table),
        );
        this.draw();
    }

    search() {
        const label = this.columns.some(holdsRanks) ? "Search, or a rank" : "Search";
        return searchBox(label, setting(`${this.id}.find`) ?? "", (text) => {
            saveSettings({ [`${this.id}.find`]: text });
            this.draw();
        });
    }

    /**
     * @param {Column} column
     * @param {number} share
     */
    head(column, share) {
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
            {
                scope: "col",
                class: isText(column) && "text",
                style: share > 0 && `width: ${100 * share}%`,
            },
            button(capitalise(column.title ?? ""), sort),
        );
    }

    /** @param {R} row */
    line(row) {
        const cells = this.columns.map((column, i) => {
            const own = this.cells[column.key] ?? this.cells[column.title ?? ""];
            const style = isText(column) && (this.shares[i] > 0 ? "text long" : "text");
            return h(
                "td",
                { class: style, "data-key": column.key },
                own ? own(row) : cellContent(this.run, this.table.command, column, row),
            );
        });
        return h("tr", { "data-row": this.numbers.get(row), tabindex: -1 }, cells);
    }

    chosenRows() {
        const sort = setting(`${this.id}.sort`);
        /* A label may be shortened, so the whole name is searched too. */
        const names = this.table.columns.filter(({ key }) => key === "name" || key === "function");
        const query = setting(`${this.id}.find`) ?? "";
        const rows = searchRows(this.rows, [...this.columns, ...names], query);

        this.columns.forEach((column, i) => {
            const descending = sort === `-${column.key}`;
            this.heads[i].removeAttribute("aria-sort");
            if (!descending && sort !== column.key) return;
            this.heads[i].setAttribute("aria-sort", descending ? "descending" : "ascending");
            rows.sort(orderBy(column, descending));
        });
        return rows;
    }

    /** The focus goes to the first new row, as the button may vanish. */
    showMore() {
        const shown = this.body.rows.length;
        saveSettings({ [`${this.id}.rows`]: shown + MORE_ROWS });
        this.draw();
        this.body.rows[shown].focus();
    }

    draw() {
        const rows = this.chosenRows();
        const wanted = numberSetting(`${this.id}.rows`, this.firstRows);
        /* A few more rows take no more room than the button. */
        const limit = rows.length <= wanted + 2 ? rows.length : Math.max(wanted, 1);

        fill(
            this.body,
            rows.slice(0, limit).map((row) => this.line(row)),
        );
        this.more.hidden = rows.length <= limit;
        this.foot.hidden = this.more.hidden && rows.length > 0;
        fill(
            this.status,
            rows.length === 0 && "Nothing matches the search.",
            rows.length > limit && `${count(limit)} of ${count(rows.length)} rows`,
        );
    }
}

/**
 * Says if the page has only a part of a table.
 * @param {Table<unknown>} table
 */
export function cutNotice({ rows, total, command, commandLine = command }) {
    return (
        total > rows.length &&
        notice(
            `This page has room for ${count(rows.length)} of ${count(total)} rows; ` +
                `tprof ${commandLine} --format json has all.`,
        )
    );
}

/**
 * Makes the card of a table. An empty table gets one only if it has something to say instead.
 * @template {Row} R
 * @param {Run | null} run
 * @param {Table<R>} table
 * @param {TableOptions<NoInfer<R>>} options
 */
export function tableCard(run, table, options = {}) {
    if ((options.subset ?? table.rows).length > 0)
        return new TableWidget(run, table, options).element;
    if (!table.if_empty) return null;
    return card(options.title ?? table.title ?? "", { hint: table.if_empty });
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
