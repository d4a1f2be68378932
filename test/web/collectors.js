/* Pages of real runs, for what each collector adds. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { deviceResult, mixedResult, sampledResult } from "./results.js";
import { shell, writePage } from "./support.js";
import { coloured } from "./timeline.js";

/** @import { Browser } from "playwright-core" */

/** @param {Browser} browser */
async function testMixed(browser) {
    const visit = await Visit.start(browser, writePage("mixed", mixedResult()));
    await visit.load("io");
    assert.ok((await visit.column("files", "bytes_written")).includes("1.00 MiB"));
    await visit.tab("memory");
    assert.equal((await visit.column("objects", "peak_bytes"))[0], "3.00 MiB");
    await visit.page.locator("[data-card=heap] canvas").hover();
    assert.match(await visit.text(".tip"), /Rank 03\.\d\d MiB/);
    assert.match(await visit.text("[data-fact=peak_time_s]"), /^[\d.]+ m?s$/);
    await visit.tab("hotspots");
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
async function testSizes(browser) {
    const visit = await Visit.start(browser, writePage(sampledResult()));
    await visit.load("mpi");
    assert.deepEqual(
        (await visit.tips("[data-card=sizes] canvas")).map((tip) => tip.join(" ")),
        ["Size from 8 B 1", "Size from 16 B 0", "Size from 32 B 0", "Size from 64 B 1"],
    );
    await visit.end();
}

/** @param {Browser} browser */
async function testManyHeaps(browser) {
    shell(`mpicc "$SRC/test/web/programs/heaps.c" -o heaps
        mpirun -n 10 tracerun -o ten -c memory,-samples ./heaps`);
    const visit = await Visit.start(browser, writePage("ten"));
    await visit.load("memory");
    assert.deepEqual(await visit.page.locator(".legend li").allTextContents(), [
        ...[4, 5, 6, 7, 8, 9].map((rank) => `Rank ${rank}`),
        "Other ranks",
    ]);
    await visit.end();
}

/** @param {Browser} browser */
async function testDevice(browser) {
    const visit = await Visit.start(browser, writePage(deviceResult()));
    await visit.load("gpu");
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
    await test("OpenMP, I/O, the heap and samples have their views", () => testMixed(browser));
    await test("a class of size without messages leaves a gap", () => testSizes(browser));
    await test("the legend of ten heaps names the highest", () => testManyHeaps(browser));
    if (features.includes("gpu"))
        await test("kernels have a table and rows in the timeline", () => testDevice(browser));
}
