/* Runs tprof from a test, and judges the figures on a page. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { constants } from "node:os";
import { pathToFileURL } from "node:url";

/** The path of the tprof that is built with the sanitizers. */
export const SANITIZED = `${process.env.BUILD}/test/tprof/sanitized`;

/** These are the names of two functions in schedule.c. */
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
    GiB: 2 ** 30,
    TiB: 2 ** 40,
};

/**
 * Runs bash commands. They end at the first one that fails, also within a pipe.
 * @param {string} commands
 * @param {number} expected the status with which they must end
 */
function bash(commands, expected) {
    const { error, status, signal, stdout, stderr } = spawnSync(
        "bash",
        ["-euo", "pipefail", "-O", "inherit_errexit", "-c", commands],
        { encoding: "utf8", timeout: 120000, maxBuffer: Infinity },
    );
    assert.ifError(error);
    const actual = signal ? 128 + constants.signals[signal] : status;
    assert.equal(actual, expected, `${commands}\nended with status ${actual}:\n${stderr}`);
    return { stdout, stderr };
}

/**
 * Runs bash commands, which must all succeed, and returns their output. Put each on a line of its
 * own: bash goes on to the next line after a failure to the left of `&&`.
 * @param {string} commands
 */
export function shell(commands) {
    return bash(commands, 0).stdout;
}

/**
 * Runs a command that is meant to fail, which it must do with this status. Returns its errors.
 * @param {string} command
 * @param {number} expected as a shell gives it: 128 and the signal's number for a killed command
 */
export function failure(command, expected) {
    return bash(command, expected).stderr;
}

/**
 * Returns the JSON that a command prints.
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
    const [, digits, decimals = "", unit] =
        text.match(/^([+-]?[\d,]+(?:\.(\d+))?) ?(\S*?)(?:\/s)?$/) ?? [];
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
 * Whether a text is this value, rounded to the digits that it shows.
 * @param {string} text
 * @param {number} expected
 */
export function isFigureOf(text, expected) {
    const { value, step } = parse(text);
    return (
        Math.abs(value - expected) <= (value === 0 && text.endsWith(" s") ? 5e-12 : 0.501 * step)
    );
}

/**
 * @param {string[]} texts
 * @param {number[]} values
 */
export function assertFigures(texts, values) {
    assert.ok(values.length > 0);
    assert.equal(texts.length, values.length);
    texts.forEach((text, i) =>
        assert.ok(isFigureOf(text, values[i]), `"${text}" is shown for ${values[i]}`),
    );
}

/**
 * @param {Record<string, any>[]} rows
 * @param {string} key
 */
export function pluck(rows, key) {
    return rows.map((row) => row[key]);
}
