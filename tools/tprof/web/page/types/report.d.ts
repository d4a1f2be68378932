/* The types of a command's report, as report_json.c writes it for the page.
 *
 * A report has facts (single values with a title), tables, and data (the command's JSON without its
 * tables). The other files of this folder declare the keys of each command's report. They declare
 * only the keys that the page names: a view also draws the facts, tables and columns that a command
 * gains later. test/web/types.js compares the declarations with real results. */
import type { Unit } from "tprof/format.js";

/**
 * The report of each command. A topic's file in this folder adds its commands, each in this form:
 *
 *     command: {
 *         data: { key: type },                  // may be left out
 *         tables: { key: { column: type } },    // `key?` if some results have no such table
 *     }
 *
 * A value that a result may not have measured is `| null`.
 */
export interface Reports {}

export type Command = keyof Reports;

export type Value = string | number | boolean | string[] | number[] | null;

/** A row of any table, for the widgets that draw whatever columns a table has. */
export type Row = Record<string, Value>;

/** A row of a table whose columns the page never names. */
export type UnnamedColumns = Record<never, never>;

export interface Column<Key extends string = string> {
    /** A column that the command's JSON does not have is keyed by its number, as in "#5". */
    key: Key;
    /** A column without a title is not shown. */
    title: string | null;
    unit: Unit;
}

/** The traffic between ranks. With many ranks, one cell sums a block of senders and receivers. */
export interface Matrix {
    ranks: number;
    /** The number of ranks in a block. */
    block: number;
    /** The number of blocks on each side. */
    size: number;
    /** The cell of a pair of blocks is at `sender * size + receiver`, here and in `bytes`. */
    messages: number[];
    bytes: number[];
}

export interface TableJson<R = Row> {
    /** The key is null for a table that only the command's text has. */
    key: string | null;
    title: string | null;
    columns: Column[];
    /** These are only the first rows if the page has no room for all. */
    rows: R[];
    /** The number of rows that the command gave. */
    total: number;
    /** Whether the command's text shows this table. */
    in_text: boolean;
    /** What to say in place of the table if it has no rows. */
    if_empty: string | null;
    /** Only a table of senders and receivers has a matrix. */
    matrix?: Matrix;
}

/** A table, and the command that it came from. */
export type Table<R = Row> = TableJson<R> & { command: Command; commandLine?: string };

export interface Fact<Key extends string = string> {
    /** The heading under which the command's text shows this fact. */
    heading: string | null;
    /** The key "a.b" means that the value is also `data.a.b`. */
    key: Key | null;
    title: string;
    unit: Unit;
    value: Value;
    remark: string | null;
    /** Report adds this. */
    commandLine?: string;
}

export interface ReportJson<C extends Command> {
    data: DataOf<C> & { notes: string[] };
    /** What to type after "tprof" for this report, if it is of one result or of two. */
    command_line?: string[];
    facts: Fact[];
    tables: TableJson[];
}

/* The types below are derived from Reports. */

export type DataOf<C extends Command> = Reports[C] extends { data: infer Data } ? Data : unknown;

/* This goes only one level deep, because tsc runs out of memory on the recursive form. */
type DottedKey<Data> = {
    [Key in keyof Data & string]: Data[Key] extends object
        ? `${Key}.${keyof Data[Key] & string}`
        : Key;
}[keyof Data & string];

/** The declared keys of a command's facts, such as "efficiency.parallel". */
export type FactKey<C extends Command> = DottedKey<DataOf<C>>;

/** What comes before the dot in those keys, such as "efficiency". */
export type FactGroup<C extends Command> = {
    [Key in keyof DataOf<C> & string]: DataOf<C>[Key] extends object ? Key : never;
}[keyof DataOf<C> & string];

type TablesOf<C extends Command> = Reports[C]["tables"];

export type TableKey<C extends Command> = keyof TablesOf<C> & string;

export type OptionalTableKey<C extends Command> = {
    [Key in TableKey<C>]: undefined extends TablesOf<C>[Key] ? Key : never;
}[TableKey<C>];

export type RequiredTableKey<C extends Command> = Exclude<TableKey<C>, OptionalTableKey<C>>;

export type RowOf<C extends Command, Key extends TableKey<C>> = NonNullable<TablesOf<C>[Key]>;
