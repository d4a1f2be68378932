/* Compares what each chart's tips say with the commands' JSON. */
import assert from "node:assert/strict";
import { assertFigures, isFigureOf, pluck, valueOf } from "./support.js";

/** @import { Visit } from "./browser.js" */
/** @typedef {(command: string) => any} Reports returns a command's JSON for the page's result */
/** @typedef {(tips: string[][], json: Reports, card: string, visit: Visit) => unknown} Check */

/**
 * Each tip must have some columns of one row.
 * @param {string[][]} tips
 * @param {Record<string, any>[]} rows
 * @param {string[]} keys
 */
function assertRows(tips, rows, keys) {
    assert.equal(tips.length, rows.length);
    tips.forEach(([, ...texts], i) =>
        texts.forEach((text, column) => {
            const value = rows[i][keys[column]];
            assert.ok(
                value === null ? text === "n/a" : isFigureOf(text, value),
                `${text} for ${value}`,
            );
        }),
    );
}

/**
 * @param {string[][]} tips
 * @param {Record<string, any>[]} classes
 * @param {string[]} keys
 */
function assertSizes(tips, classes, keys) {
    const none = Object.fromEntries(keys.map((key) => [key, 0]));
    const rows = tips.map(([title]) => {
        const size = valueOf(title.replace("Size from ", ""));
        return classes.find((row) => row.min_bytes === size) ?? none;
    });
    assert.equal(rows.filter((row) => row !== none).length, classes.length);
    assertRows(tips, rows, keys);
}

/**
 * A function's time on a rank is its time in the profile of that rank alone.
 * @param {string[][]} tips
 * @param {Reports} json
 * @param {string[]} names
 */
function assertRankTimes(tips, json, names) {
    assert.equal(tips.length, json("info").rank_count);
    for (const [title, ...texts] of tips) {
        const { functions, sampled } = json(`summary --ranks ${title.replace("Rank ", "")}`);
        const rows = names.map((name) =>
            [...functions, ...sampled].find((row) => row.name === name),
        );
        assertFigures(
            texts,
            rows.map((row) => row?.exclusive_s ?? row?.self_s ?? 0),
        );
    }
}

/**
 * The last slice may be too thin to point at.
 * @param {string[][]} tips
 * @param {Reports} json
 * @param {string[]} keys
 */
function assertSlices(tips, json, keys) {
    const { slices } = json("course");
    assertRows(tips, tips.length < slices.length ? slices.slice(0, -1) : slices, keys);
}

/** @type {Record<string, Check>} by view and card */
const CHECKS = {
    "overview course": (tips, json) => {
        const { slices } = json("course");
        const keys = ["mpi_s", "io_s", "openmp_s", "other_s", "paused_s"];
        assertSlices(
            tips,
            json,
            keys.filter((key) => pluck(slices, key).some(Boolean)),
        );
    },
    "overview resident": (tips, json) => assertSlices(tips, json, ["rss_bytes"]),
    "functions rank-times": async (tips, json, card, visit) =>
        assertRankTimes(tips, json, [await visit.text(`${card} h2`)]),
    "mpi by-rank": async (tips, json, card, { page }) =>
        assertRankTimes(tips, json, await page.locator(`${card} .legend li`).allTextContents()),
    "mpi sizes": (tips, json) => assertSizes(tips, json("mpi").sizes, ["messages"]),
    /* The tips are those of the first sender. */
    "mpi matrix-map": (tips, json) => {
        /** @type {Record<string, number>[]} */
        const pairs = json("mpi").matrix;
        const rows = tips.map((_, to) => pairs.find((row) => row.from === 0 && row.to === to));
        assertRows(
            tips,
            rows.map((row) => row ?? { messages: 0, bytes: 0 }),
            ["messages", "bytes"],
        );
    },
    "omp by-thread": (tips, json) =>
        assertRows(tips, json("omp").threads, ["barrier_wait_s", "task_wait_s", "lock_wait_s"]),
    "io sizes": (tips, json) => assertSizes(tips, json("io").sizes, ["reads", "writes"]),
    "io by-rank": (tips, json) =>
        assertRows(
            tips,
            [...json("io").ranks].sort((a, b) => a.rank - b.rank),
            ["read_s", "write_s", "flush_s", "metadata_s"],
        ),
    "memory heap": (tips, json) => {
        const sizes = [0, ...pluck(json("memory").heap, "bytes")];
        for (const text of tips.flatMap((tip) => tip.slice(1)))
            assert.ok(
                sizes.some((size) => isFigureOf(text, size)),
                text,
            );
    },
};

/**
 * Checks every chart of the view that is shown, and returns their names.
 * @param {Visit} visit
 * @param {string} view
 * @param {Reports} json
 */
export async function assertCharts(visit, view, json) {
    const cards = await visit.page
        .locator(".card:has(canvas)")
        .evaluateAll((all) => all.map((card) => card.getAttribute("data-card")));
    for (const id of cards) {
        const card = `[data-card="${id}"]`;
        const tips = await visit.tips(`${card} canvas`);
        assert.ok(`${view} ${id}` in CHECKS, `nothing checks the chart ${id} of ${view}`);
        assert.ok(tips.length > 0);
        await CHECKS[`${view} ${id}`](tips, json, card, visit);
    }
    return cards.map((id) => `${view} ${id}`);
}

export const CHARTS = Object.keys(CHECKS);
