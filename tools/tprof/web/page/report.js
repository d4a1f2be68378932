/* One command's report. Its keys are declared in types/, and a missing table is an error. */

/**
 * @import { Command, Fact, FactGroup, FactKey, OptionalTableKey, ReportJson, RequiredTableKey,
 *     RowOf, Table, TableKey } from "tprof/types/report.js"
 */

/** @template {Command} C */
export class Report {
    /**
     * @param {C} command
     * @param {ReportJson<C>} json
     */
    constructor(command, json) {
        this.command = command;
        /** The command's JSON without its tables. */
        this.data = json.data;
        this.notes = json.data.notes;
        const commandLine = json.command_line?.join(" ");
        /** All facts are here, but tsc lets a key be compared only with the declared ones. */
        this.facts = /** @type {Fact<FactKey<C>>[]} */ (
            json.facts.map((fact) => ({ ...fact, commandLine }))
        );
        /** @type {Table[]} */
        this.tables = json.tables.map((table) => ({ ...table, command, commandLine }));
    }

    /**
     * The facts whose keys start with `group` and a dot.
     * @param {FactGroup<C>} group
     */
    factsIn(group) {
        return this.facts.filter(({ key }) => key?.startsWith(`${group}.`));
    }

    /**
     * A table that every result has.
     * @template {RequiredTableKey<C>} Key
     * @param {Key} key
     */
    table(key) {
        return this.#find(key);
    }

    /**
     * @template {RequiredTableKey<C>} Key
     * @param {Key} key
     */
    rows(key) {
        return this.table(key).rows;
    }

    /**
     * Tables that only some results have, by their keys. A result has all of them or none, so it is
     * an error if only some are missing.
     * @template {OptionalTableKey<C>} Key
     * @param {readonly Key[]} keys
     * @returns {{[K in Key]: Table<RowOf<C, K>>} | null} null if the result has none of them
     */
    optionalTables(keys) {
        if (!keys.some((key) => this.tables.some((table) => table.key === key))) return null;
        const tables = Object.fromEntries(keys.map((key) => [key, this.#find(key)]));
        return /** @type {{[K in Key]: Table<RowOf<C, K>>}} */ (/** @type {unknown} */ (tables));
    }

    /**
     * @template {TableKey<C>} Key
     * @param {Key} key
     */
    #find(key) {
        const table = this.tables.find((each) => each.key === key);
        if (!table) throw new Error(`The report of tprof ${this.command} has no table "${key}".`);
        return /** @type {Table<RowOf<C, Key>>} */ (table);
    }
}
