/* Running tprof from a test, and judging the figures on a page. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";

/** tprof, built with the sanitizers. */
export const SANITIZED = `${process.env.BUILD}/test/tprof/sanitized`;
export const VIEWS = [
    "overview",
    "timeline",
    "functions",
    "waits",
    "mpi",
    "omp",
    "io",
    "hotspots",
    "memory",
    "gpu",
    "run",
];

/** The names in schedule.c. */
export const FILL = `std::vector<int>::fill("a" & 'b')`;
export const MIX = "</script><img src=x onerror=alert(1)><!--";

/** @type {Record<string, number>} */
const UNITS = {
    "": 1,
    s: 1,
    ms: 1e-3,
    µs: 1e-6,
    ns: 1e-9,
    "%": 0.01,
    B: 1,
    KiB: 2 ** 10,
    MiB: 2 ** 20,
};

/**
 * Runs a bash command, which must succeed, and returns its output.
 * @param {string} command
 */
export function shell(command) {
    return execFileSync("bash", ["-c", command], {
        encoding: "utf8",
        stdio: "pipe",
        timeout: 120000,
    });
}

/**
 * @param {string} command what follows `tprof`
 * @returns {any}
 */
export function report(command) {
    return JSON.parse(shell(`tprof ${command} --format json`));
}

/**
 * Writes a page and returns its address.
 * @param {string} name
 * @param {string} operands
 * @param {string} tprof
 */
export function writePage(name, operands = name, tprof = SANITIZED) {
    shell(`'${tprof}' html -o ${name}.html ${operands}`);
    return pathToFileURL(`${name}.html`).href;
}

/** @param {string} text such as "12.3 ms" */
function parse(text) {
    const [, digits, decimals = "", unit] = text.match(/^([+-]?[\d,]+(?:\.(\d+))?) ?(\S*)$/) ?? [];
    assert.ok(unit in UNITS, `"${text}" is no figure`);
    return {
        value: Number(digits.replaceAll(",", "")) * UNITS[unit],
        step: UNITS[unit] / 10 ** decimals.length,
    };
}

/** @param {string} text */
export function valueOf(text) {
    return parse(text).value;
}

/**
 * Each text must be its value, rounded to the digits that it shows.
 * @param {string[]} texts
 * @param {number[]} values
 */
export function assertFigures(texts, values) {
    assert.ok(values.length > 0);
    assert.equal(texts.length, values.length);
    texts.forEach((text, i) => {
        const { value, step } = parse(text);
        const room = value === 0 && text.endsWith(" s") ? 0 : 0.501 * step;
        assert.ok(Math.abs(value - values[i]) <= room, `"${text}" is shown for ${values[i]}`);
    });
}

/**
 * @param {Record<string, any>[]} rows
 * @param {string} key
 */
export function pluck(rows, key) {
    return rows.map((row) => row[key]);
}
