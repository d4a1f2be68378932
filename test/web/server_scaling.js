/* The server's page of tprof scale. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { deadResult, exampleResult } from "./results.js";
import { get, withServer } from "./serving.js";
import { assertFigures, failure, pluck, report, SANITIZED, shell } from "./support.js";
import { checkReport } from "./types.js";

/** @import { Browser } from "playwright-core" */
/** @import { DeclaredTypes } from "./compiler.js" */
/** @import { Server } from "./serving.js" */

const RESULTS = "study/one study/three study/two";
const LOSSES = {
    loss_s: "Whole loss",
    mpi_s: "MPI",
    openmp_s: "OpenMP",
    serial_s: "Serial work",
    io_s: "File I/O",
    start_up_s: "Start-up",
    computing_s: "Slower computing",
};

/**
 * Like assertFigures, but what was not measured must be n/a.
 * @param {string[]} texts
 * @param {(number | null)[]} values
 */
function assertShown(texts, values) {
    assert.equal(texts.length, values.length);
    values.forEach((value, i) =>
        value === null ? assert.equal(texts[i], "n/a") : assertFigures([texts[i]], [value]),
    );
}

/**
 * The values of each line of a chart, as its description has them.
 * @param {Visit} visit
 * @param {string} card
 */
async function linesOf({ page }, card) {
    const text = await page.getAttribute(`[data-card=${card}] canvas`, "aria-label");
    const lines = `${text} `
        .split(". ")
        .slice(0, -1)
        .map((line) => line.split(": "));
    return Object.fromEntries(lines.map(([title, values]) => [title, values.split("; ")]));
}

/**
 * @param {Visit} visit
 * @param {string} operands of tprof scale
 */
async function assertStudy(visit, operands) {
    const { runs, losses, functions, notes } = report(`scale ${operands}`);
    const [speedup, efficiency, elapsed, lost] = await Promise.all(
        ["speedup", "efficiency", "elapsed", "lost"].map((card) => linesOf(visit, card)),
    );

    assertShown(speedup.Measured, pluck(runs, "speedup"));
    assertShown(speedup.Ideal, pluck(runs, "ideal_speedup"));
    assertShown(efficiency.Measured, pluck(runs, "efficiency"));
    assertShown(elapsed.Measured, pluck(runs, "elapsed_s"));
    assertShown(elapsed.Ideal, pluck(losses, "ideal_s"));
    for (const [key, title] of Object.entries(LOSSES)) {
        const values = pluck(losses, key);
        if (values.some(Boolean)) assertShown(lost[title], values);
        assertShown(await visit.column("losses", key), values);
    }
    for (const key of ["ranks", "elapsed_s", "cpu_time_s", "speedup", "efficiency"])
        assertShown(await visit.column("runs", key), pluck(runs, key));

    const shown = await visit.column("functions", "loss_s");
    const first = functions.slice(0, shown.length);
    assert.ok(shown.length > 0);
    assertShown(shown, pluck(first, "loss_s"));
    for (const [i, layout] of speedup["Ranks x threads"].entries()) {
        const times = pluck(first, "time_s").map((each) => each[i]);
        assertShown(await visit.column("functions", `time_${layout}_s`), times);
    }
    const text = await visit.text("main");
    for (const note of notes) assert.ok(text.includes(note), note);
    return speedup;
}

/**
 * @param {Visit} visit
 * @param {() => Promise<void>} action leads to another page
 */
async function follow(visit, action) {
    await Promise.all([visit.page.waitForEvent("load"), action()]);
    await visit.shows("scale");
}

/**
 * @param {Browser} browser
 * @param {Server} server
 * @param {DeclaredTypes} types
 */
async function testPages(browser, server, types) {
    const visit = await Visit.start(browser, server.url.href);
    const { page } = visit;

    await test("ticked results give the figures of tprof scale, with its options", async () => {
        await visit.load("", "results");
        for (const name of ["one", "two", "three"]) await page.getByLabel(`Choose ${name}`).check();
        await follow(visit, () => page.getByRole("button", { name: "Show scaling" }).click());

        const speedup = await assertStudy(visit, RESULTS);
        assert.deepEqual(speedup["Ranks x threads"], ["1x1", "2x1", "3x1"]);
        assert.deepEqual(speedup.Ideal, ["1.00", "2.00", "3.00"]);

        await follow(visit, () => page.getByLabel("Weak scaling").click());
        assert.ok(await page.getByRole("heading", { name: "Weak scaling from" }).isVisible());
        await page.getByLabel("Only in the phase").fill("MPI_Allreduce");
        await follow(visit, () => page.getByRole("button", { name: "Apply" }).click());
        await assertStudy(visit, `--weak --phase MPI_Allreduce ${RESULTS}`);
    });

    await test("a run that died has no speed-up, and the report has its declared types", async () => {
        await page.goto(`${server.url.href}&view=scale&of=three&of=dead`);
        await visit.shows("scale");
        assert.ok((await assertStudy(visit, "study/three study/dead")).Measured.includes("n/a"));
        checkReport(types, "scale", await get(server, "/scale", "result=three&result=dead"));
    });

    await test("where tprof scale refuses, the page has its sentence", async () => {
        const plain = await browser.newPage();
        for (const [query, operands] of [
            ["of=one", "study/one"],
            ["of=one&of=two&phase=nowhere", "--phase nowhere study/one study/two"],
        ]) {
            await plain.goto(`${server.url.href}&view=scale&${query}`);
            const sentence = failure(`tprof scale ${operands}`, 2).replace(
                "tprof:",
                "tprof scale:",
            );
            assert.equal(await plain.textContent("[role=note]"), sentence.trim());
        }
        await plain.close();
    });
    await visit.end();
}

/**
 * @param {Browser} browser
 * @param {DeclaredTypes} types
 */
export async function testScaling(browser, types) {
    shell(`mkdir study
        cp -r ${exampleResult()} study/three
        tprof finish ${deadResult()}
        cp -r ${deadResult()} study/dead
        TPROF_DIR=study/one mpirun -n 1 ./halo 20
        TPROF_DIR=study/two mpirun -n 2 ./halo 20`);
    await withServer(SANITIZED, [], (server) => testPages(browser, server, types), {
        folder: "study",
    });
}
