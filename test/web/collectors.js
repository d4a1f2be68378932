/* Pages of real runs, whose figures must be those of the commands' JSON. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { deadResult, deviceResult, exampleResult, mixedResult } from "./results.js";
import { assertFigures, pluck, report, shell, writePage } from "./support.js";
import { coloured } from "./timeline.js";

/** @import { Browser } from "playwright-core" */

/**
 * Compares one column of a view's table with the command's own.
 * @param {Visit} visit
 * @param {string} view
 * @param {string} command
 * @param {string} table
 * @param {string} key
 */
async function assertColumn(visit, view, command, table, key) {
    await visit.tab(view);
    const texts = await visit.column(table, key);
    assertFigures(texts, pluck(report(command)[table], key).slice(0, texts.length));
}

/** @param {Visit} visit */
async function openEveryView(visit) {
    await visit.load("overview");
    const views = await visit.views();
    assert.ok(views.includes("run"));
    for (const view of views) {
        await visit.tab(view);
        assert.doesNotMatch(await visit.page.innerText("body"), /undefined|NaN|\bnull\b|\[object/);
    }
}

/** @param {Browser} browser */
async function testExample(browser) {
    const visit = await Visit.start(browser, writePage(exampleResult()), {
        colorScheme: "dark",
        deviceScaleFactor: 1.5,
    });
    await openEveryView(visit);
    await assertColumn(visit, "functions", "summary example", "functions", "inclusive_s");
    await assertColumn(visit, "mpi", "mpi example", "functions", "bytes_sent");
    await assertColumn(visit, "waits", "waits example", "critical_path", "time_s");
    await assertColumn(visit, "run", "info example", "ranks", "peak_rss_bytes");
    await visit.tab("overview");
    const { efficiency } = report("snapshot example");
    assertFigures(
        [await visit.text("[data-fact='efficiency.load_balance']")],
        [efficiency.load_balance],
    );
    await visit.end();
}

/** @param {Browser} browser */
async function testMixed(browser) {
    const visit = await Visit.start(browser, writePage("mixed", mixedResult()));
    await openEveryView(visit);
    await assertColumn(visit, "omp", "omp results/mixed", "regions", "time_s");
    await visit.tab("io");
    assert.ok((await visit.column("files", "bytes_written")).includes("1.00 MiB"));
    await visit.tab("memory");
    assert.equal((await visit.column("objects", "peak_bytes"))[0], "3.00 MiB");
    await visit.page.locator("[data-card=heap] canvas").hover();
    assert.match(await visit.text(".tip"), /Rank 03\.\d\d MiB/);
    await assertColumn(visit, "hotspots", "hotspots results/mixed", "functions", "self_s");
    assert.equal(await visit.page.locator(".flame button", { hasText: "burn" }).count(), 1);
    assert.match(await visit.text(".source tr:has-text('/* <b>hot</b> */')"), /^[\d.]+ ms/);
    await visit.end();

    const bare = await Visit.start(browser, writePage("bare", "--no-source results/mixed"));
    await bare.load("hotspots");
    assert.equal(
        await bare.text("[data-card=source] .hint"),
        "The page was written with --no-source.",
    );
    await bare.end();
}

/** @param {Browser} browser */
async function testUnchanged(browser) {
    shell(`gcc -O1 -g -fopenmp "$SRC/test/web/programs/mixed.c" -o unchanged
        OMP_WAIT_POLICY=passive tracerun -o plain ./unchanged`);
    const visit = await Visit.start(browser, writePage("plain"));
    await openEveryView(visit);
    await assertColumn(visit, "functions", "summary plain", "sampled", "self_s");
    assert.equal(
        await visit.page.locator("[data-card=tree] a:text-is('burn [SAMPLE]')").count(),
        1,
    );
    await visit.page.click("[data-card=sampled] a:text-is('burn')");
    assert.match(await visit.text("[data-card=rank-times] .hint"), /Estimated from samples/);
    await visit.end();
}

/** @param {Browser} browser */
async function testDead(browser) {
    const visit = await Visit.start(browser, writePage(deadResult()));
    await openEveryView(visit);
    assert.match(await visit.text(".banner"), /^Incomplete: rank 0 died/);
    assert.deepEqual(await visit.column("positions", "function"), ["give_up"]);
    await visit.end();
}

/** @param {Browser} browser */
async function testDevice(browser) {
    const visit = await Visit.start(browser, writePage(deviceResult()));
    await visit.load("gpu");
    await assertColumn(visit, "gpu", "gpu device", "kernels", "time_s");
    const [kernel] = await visit.names("kernels");
    await visit.page.click("[data-card=kernels] a");
    await visit.shows("timeline");
    await visit.page.press("input[type=search]", "Enter");
    assert.match(await visit.text("[data-card=selection] .hint"), /queue \d/i);
    assert.deepEqual(await visit.names("selection"), [kernel]);
    const { height = 0 } = (await visit.page.locator(".timeline canvas").boundingBox()) ?? {};
    assert.ok((await coloured(visit, "gpu", [0, 1], [0, height])) > 0);
    await visit.end();
}

/**
 * @param {Browser} browser
 * @param {string[]} features
 */
export async function testCollectors(browser, features) {
    await test("the example's page agrees with the commands", () => testExample(browser));
    await test("OpenMP, I/O, the heap and samples have their views", () => testMixed(browser));
    await test("an unchanged binary has its functions in the tree", () => testUnchanged(browser));
    await test("a dead run's page says so, and where it stood", () => testDead(browser));
    if (features.includes("gpu"))
        await test("kernels have a table and rows in the timeline", () => testDevice(browser));
}
