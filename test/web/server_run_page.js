/* The page that starts a run, in a browser. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { exampleResult } from "./results.js";
import { assertFigures, MIX, report, shell } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { Server } from "./serving.js" */

/**
 * @param {Visit} visit
 * @param {string} launcher
 * @param {string} program
 */
async function fillForm({ page }, launcher, program) {
    await page.getByLabel("Launcher").fill(launcher);
    await page.getByLabel("Program and arguments").fill(program);
}

/**
 * @param {Visit} visit
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
function waitForText({ page }, selector, hasText) {
    return page.locator(selector, { hasText }).waitFor();
}

/** @param {Visit} visit */
async function testJob(visit) {
    const { page } = visit;
    const [here, tracerun] = shell("pwd -P; realpath $(command -v tracerun)").split("\n");
    const options = `--no-shell -c -io,memory -o '${here}/started here/halo-1'`;

    exampleResult();
    await page.getByLabel("file I/O").uncheck();
    await page.getByLabel("heap objects").check();
    await fillForm(visit, "mpirun -n 2", "./halo '5");
    await waitForText(visit, ".problem", "not closed");
    await fillForm(visit, "mpirun -n 2", "./halo '5'");
    await waitForText(
        visit,
        "[data-line]",
        `cd ${here} && mpirun -n 2 ${tracerun} ${options} -- ./halo 5`,
    );
    await page.getByRole("button", { name: "Start" }).click();
    await waitForText(visit, "[data-state]", /^Finished after .*, with exit status 0\.$/);
    await page.getByRole("link", { name: "Open the result" }).click();
    await visit.shows("overview");

    const info = report("info 'started here/halo-1'");
    assert.deepEqual([info.command, info.rank_count, info.complete], ["./halo 5", 2, true]);
    assertFigures([await visit.text("[data-fact=elapsed_s]")], [info.elapsed_s]);
    assert.ok(report("memory 'started here/halo-1'").peak_bytes > 0);
}

/** @param {Visit} visit */
async function testFollowing(visit) {
    const { page } = visit;
    const start = page.getByRole("button", { name: "Start" });

    await fillForm(visit, "", "./started wait");
    await start.click();
    await waitForText(visit, ".output", /^process \d+/);
    await page.reload();
    await waitForText(visit, ".output", /^process \d+/);
    assert.equal(await page.getByLabel("Program and arguments").inputValue(), "./started wait");
    assert.ok(await start.isDisabled());
    await page.getByRole("button", { name: "Stop" }).click();
    await waitForText(visit, "[data-state]", /^Stopped after .*, with signal 15 \(Terminated\)\.$/);
    assert.equal(await visit.text(":focus"), "Open the result");

    await fillForm(
        visit,
        String.raw`printf '\033[1m1%%\r%.41s é\n%.0s%.0s%.0s%.0s%.0s%.0s%.0s%.0s' '${MIX}'`,
        "x",
    );
    await start.click();
    await waitForText(visit, "[data-state]", /^Finished .* It left no result\.$/);
    assert.equal(await visit.text(".output"), `${MIX} é\n`);

    await fillForm(visit, "./started flood 40000", "x");
    await start.click();
    await waitForText(visit, "[data-dropped]", "The first 56.5 KiB of the output were dropped.");
    assert.match(await visit.text(".output"), /^0007232\n[^]*\n0039999\n$/);
}

/**
 * The browser is cut off from the server while a run goes on.
 * @param {Visit} visit
 */
async function testLostServer(visit) {
    const { page } = visit;
    const isPoll = (/** @type {URL} */ { pathname }) => pathname === "/run";

    await fillForm(visit, "", "./started wait");
    await page.getByRole("button", { name: "Start" }).click();
    await waitForText(visit, ".output", /^process \d+/);
    await page.route(isPoll, (route) => route.abort());
    await waitForText(visit, "[data-state]", /^Not known$/);
    await page.unroute(isPoll);
    await page.getByRole("button", { name: "Stop" }).click();
    await waitForText(visit, "[data-state]", /^Stopped after/);
    for (const fault of visit.faults.splice(0)) assert.match(fault, /ERR_FAILED/);
}

/**
 * @param {Browser} browser
 * @param {Server} server
 */
export async function testRunPage(browser, { url }) {
    const visit = await Visit.start(browser, `${url.href}&view=run`);

    await test("an MPI job goes from the form to its opened result", async () => {
        await visit.load("", "run");
        await testJob(visit);
    });
    await test("the page shows output as text as it comes, survives a reload, and stops the run", async () => {
        await visit.load("", "run");
        await testFollowing(visit);
    });
    await test("a run's state is not known while the server does not answer", () =>
        testLostServer(visit));
    await visit.end();
}
