/* The types of the page's data: tsc refuses wrong keys, and real results have the declared ones. */
import assert from "node:assert/strict";
import { test } from "node:test";
import ts from "typescript";
import { compile, DeclaredTypes } from "./compiler.js";
import { partsOf } from "./parts.js";
import {
    deadResult,
    deviceResult,
    exampleResult,
    killedResult,
    mixedResult,
    summedResult,
} from "./results.js";
import { shell } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { TableJson } from "tprof/types/report.js" */

/** Each line has `«right|wrong»` at the place where it is tried in both ways. */
const USES = [
    `run.report("«gpu|gpus»")`,
    `run.isEmpty("«omp|openmp»")`,
    `run.part("«timeline|timelines»")`,
    `(await run.part("timeline")).«hidden_rows|hidden»`,
    `run.fetch("«/profile|/summary»", { from: "0", to: "1" })`,
    `run.fetch("/profile", { «from|start»: "0", to: "1" })`,
    `(await run.fetch("/profile", { from: "0", to: "1" })).«functions|rows»`,
    `linkTo("«omp|openmp»")`,
    `io.table("«files|file»")`,
    `io.rows("«files|kernels»")`,
    `otherTables(run, io, ["«sizes|size»"])`,
    `mpi.table("«calls|ranks»")`,
    `mpi.optionalTables(["«ranks|calls»"])`,
    `mpi.optionalTables(["ranks"])«?.|.»ranks`,
    `io.rows("ranks")[0].«read_s|reading_s»`,
    `seriesOf(io.rows("sizes"), [{ key: "«reads|read»", title: "" }])`,
    `tableCard(run, io.table("ranks"), { only: ["«rank|ranks»"] })`,
    `tableCard(run, io.table("ranks"), { cells: { «rank|ranks»: () => "" } })`,
    `tableCard(run, io.table("ranks"), { cells: { rank: (row) => String(row.«rank|host») } })`,
    `snapshot.factsIn("«efficiency|efficiencies»")`,
    `snapshot.facts[0].key === "«efficiency.parallel|efficiency.paralel»"`,
    `snapshot.data.«verdict|judgement»`,
    `snapshot.rows("advice")[0].«text|function».length`,
];

const PREAMBLE = `import { linkTo } from "tprof/address.js";
import { seriesOf } from "tprof/widgets/charts.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";
const run = /** @type {import("tprof/data.js").Run} */ ({});
const io = await run.report("io");
const mpi = await run.report("mpi");
const snapshot = await run.report("snapshot");`;

/** @param {"$1" | "$2"} side */
function usesWith(side) {
    return USES.map((use) => `${use.replace(/«(.*)\|(.*)»/, side)};`);
}

function testWrongKeys() {
    const lines = [...PREAMBLE.split("\n"), ...usesWith("$1"), ...usesWith("$2")];
    const { program, module } = compile("uses.mjs", lines.join("\n"));
    const refused = [
        ...program.getSyntacticDiagnostics(module),
        ...program.getSemanticDiagnostics(module),
    ].map(({ start = 0 }) => lines[module.getLineAndCharacterOfPosition(start).line]);

    assert.deepEqual([...new Set(refused)], usesWith("$2"));
}

/**
 * Whether a node names a variable, or reads a property, an element or a promise's value.
 * @param {ts.Node} node
 */
function isValue(node) {
    const { parent } = node;
    if (ts.isIdentifier(node)) {
        const declares =
            ts.isVariableDeclaration(parent) ||
            ts.isBindingElement(parent) ||
            ts.isParameter(parent);
        return declares && parent.name === node;
    }
    if (!ts.isPropertyAccessExpression(node) && !ts.isElementAccessExpression(node))
        return ts.isAwaitExpression(node);
    /* The compiler gives no type to the `this.x` of an assignment that declares a field. */
    return !(
        ts.isBinaryExpression(parent) &&
        parent.left === node &&
        parent.operatorToken.kind === ts.SyntaxKind.EqualsToken
    );
}

/** A value of the type `any` would let every key pass. */
function testNoAny() {
    const { program, pageFiles } = compile("empty.mjs", "");
    const checker = program.getTypeChecker();
    /** @type {string[]} */
    const untyped = [];

    /** @param {ts.Node} node */
    function visit(node) {
        const isDeclaredAny = node.kind === ts.SyntaxKind.AnyKeyword;
        if (
            isDeclaredAny ||
            (isValue(node) && checker.getTypeAtLocation(node).flags & ts.TypeFlags.Any)
        )
            untyped.push(`${node.getSourceFile().fileName}: ${node.getText()}`);
        node.forEachChild(visit);
    }

    assert.ok(pageFiles.length > 0);
    pageFiles.forEach(visit);
    assert.deepEqual(untyped, []);
}

/**
 * Checks one command's report, and returns the declared tables that it has, as "command.table".
 * @param {DeclaredTypes} types
 * @param {string} command
 * @param {unknown} json
 */
export function checkReport(types, command, json) {
    types.check(["reportJson", command], json);
    const { tables } = /** @type {{tables: TableJson[]}} */ (json);

    return types.keys(["reports", command, "tables"]).flatMap(({ key, isOptional }) => {
        const path = ["reports", command, "tables", key];
        const table = tables.find((each) => each.key === key);
        assert.ok(table || isOptional, `tprof ${command} has no table ${key}`);
        if (!table) return [];

        /* This also checks a table without rows. report_json.c adds a depth to a tree's rows. */
        const columns = [
            ...table.columns.map((column) => column.key),
            ...(key === "merged" ? ["depth"] : []),
        ];
        for (const { key: column } of types.keys(path))
            assert.ok(columns.includes(column), `${command}.${key} has no column ${column}`);
        for (const row of table.rows) types.check(path, row);
        return [`${command}.${key}`];
    });
}

/**
 * Only the server has the report of tprof scale, and its tests check that.
 * @param {DeclaredTypes} types
 */
function commandsOfRuns(types) {
    return types.keys(["reports"]).filter(({ key }) => key !== "scale");
}

/**
 * Checks the last run of a page, and returns the declared parts and tables that it has.
 * @param {DeclaredTypes} types
 * @param {string} operands of tprof html
 */
function checkPage(types, operands) {
    const parts = partsOf(shell(`tprof html -o - ${operands}`));
    const run = parts.has("1/diff") ? 1 : 0;

    types.check(["runIndex"], parts.get("index"));
    const found = types.keys(["parts"]).flatMap(({ key }) => {
        types.check(["parts", key], parts.get(`${run}/${key}`));
        return parts.has(`${run}/${key}`) ? [key] : [];
    });
    const commands = commandsOfRuns(types).filter(({ key }) => key !== "diff" || run === 1);
    return [
        ...found,
        ...commands.flatMap(({ key }) => checkReport(types, key, parts.get(`${run}/${key}`))),
    ];
}

/** @param {string[]} features */
function testRealResults(features) {
    const types = new DeclaredTypes();
    const pages = [
        exampleResult(),
        mixedResult(),
        deadResult(),
        killedResult(),
        summedResult(),
        ...(features.includes("gpu") ? [deviceResult()] : []),
        `--no-source ${mixedResult()}`,
        `results/slow ${exampleResult()}`,
        /* Only one call is in this view, and it is not an MPI call. */
        "--ranks 1 --from 0.05 --to 0.06 results/slow",
    ].map((operands) => checkPage(types, operands));

    const tables = commandsOfRuns(types).flatMap(({ key: command }) =>
        types
            .keys(["reports", command, "tables"])
            .map((table) => ({ ...table, key: `${command}.${table.key}` })),
    );
    for (const { key, isOptional } of [...types.keys(["parts"]), ...tables]) {
        const count = pages.filter((found) => found.includes(key)).length;
        assert.ok(count > 0, `no result has ${key}`);
        assert.ok(
            !isOptional || count < pages.length,
            `${key} is optional, but every result has it`,
        );
    }
}

function testComparison() {
    const types = new DeclaredTypes();
    const path = ["reports", "snapshot", "tables", "advice"];
    const row = { gain_s: 1, text: "", function: null, command: "", call: null };

    types.check(path, row);
    assert.throws(() => types.check(path, { ...row, text: null }), /text is null/);
    assert.throws(() => types.check(path, { ...row, text: undefined }), /text is undefined/);
    assert.throws(() => types.check(path, { ...row, command: [] }), /command is \[\]/);
    assert.throws(() => types.check(["parts", "kinds"], { main: 1 }), /main is 1/);
    assert.throws(
        () => checkReport(types, "gpu", { data: { notes: [] }, facts: [], tables: [] }),
        /no table kernels/,
    );
}

/**
 * @param {Browser} _browser
 * @param {string[]} features
 */
export async function testTypes(_browser, features) {
    await test("tsc accepts each right key and refuses each wrong one", testWrongKeys);
    await test("nothing in the page has the type any", testNoAny);
    await test("JSON that differs from its declared type is noticed", testComparison);
    await test("real results have the declared parts, tables, columns and keys", () =>
        testRealResults(features));
}
