/* The first screen. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { deadResult, killedResult, sampledResult } from "./results.js";
import { failure, report, shell, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

const SCREEN = { viewport: { width: 1280, height: 800 } };

/**
 * Whether the first of some elements is in the window, and is not cut off by what it lies in.
 * @param {Visit} visit
 * @param {string} selector
 */
function isInSight({ page }, selector) {
    return page
        .locator(selector)
        .first()
        .evaluate((element) => {
            const { left, right, bottom } = element.getBoundingClientRect();
            const ends = [left + 1, right - 1].map((x) => document.elementFromPoint(x, bottom - 3));
            return (
                ends.every((end) => element.contains(end)) &&
                element.scrollWidth <= element.clientWidth
            );
        });
}

/** @param {Browser} browser */
async function testFirstScreen(browser) {
    const visit = await Visit.start(browser, writePage(sampledResult()), SCREEN);
    const method = "[data-card=hottest] tr:has-text('Grid')";

    await visit.load("", "overview");
    for (const selector of [
        "[data-card=course] canvas",
        "[data-card=time-parts] dl",
        "[data-card=advice] h2",
        `${method} .name > :text('::relax')`,
        `${method} .share`,
    ])
        assert.ok(await isInSight(visit, selector), selector);
    assert.doesNotMatch(await visit.text(".advice"), /a_simulation_/);
    assert.doesNotMatch(await visit.text(".tiles"), /n\/a|OpenMP/);
    await visit.page.click("[data-card=course] canvas");
    await visit.shows("timeline");
    await visit.tab("waits");
    assert.ok(await isInSight(visit, "[data-card=waits] .name > :text('MPI_Recv')"));
    assert.ok(await isInSight(visit, "[data-card=waits] .from .name > :text('main.cc:')"));
    await visit.end();
}

/** @param {Browser} browser */
async function testParts(browser) {
    const visit = await Visit.start(browser, writePage("slow", "results/slow"), SCREEN);
    await visit.load("overview");
    assert.equal(await visit.text(".parts"), "In the program59.0 ms59.0%In MPI41.0 ms41.0%");
    await visit.end();
}

/** @param {Browser} browser */
async function testLastSlice(browser) {
    /* The last slice is short, and both ranks spend it in the allreduce. */
    const visit = await Visit.start(
        browser,
        writePage("short", "--to 0.0995 results/slow"),
        SCREEN,
    );
    await visit.load("overview");
    const colours = await visit.page.locator("[data-card=course] canvas").evaluate((canvas) => {
        const pen = /** @type {HTMLCanvasElement} */ (canvas).getContext("2d");
        const column = pen?.getImageData(canvas.clientWidth - 2, 14, 1, 100).data;
        return [column?.slice(0, 4).join(), column?.slice(-4).join()];
    });
    assert.deepEqual(colours, ["239,162,38,255", "239,162,38,255"]);
    await visit.end();
}

/** @param {Browser} browser */
async function testDead(browser) {
    const killed = await Visit.start(browser, writePage(killedResult()), SCREEN);
    await killed.load("overview");
    assert.match(
        await killed.text(".banner"),
        /^Incomplete: ranks 0-1 died. The figures end there.$/,
    );
    assert.deepEqual(await killed.names("places"), ["0", "1"]);
    assert.match((await killed.column("places", "place"))[1], /in MPI_Barrier at scenes\.c:\d+/);
    assert.ok(await isInSight(killed, "[data-card=places] table"));
    await killed.end();

    const alone = await Visit.start(browser, writePage(deadResult()), SCREEN);
    await alone.load("overview");
    assert.deepEqual(await alone.column("positions", "function"), ["give_up"]);
    await alone.end();

    failure(`tracerun -o failed "$(type -P false)"`, 1);
    const failed = await Visit.start(browser, writePage("failed"), SCREEN);
    await failed.load("overview");
    assert.equal(await failed.text(".banner"), "Rank 0 ended with exit status 1.");
    await failed.end();

    const compared = await Visit.start(browser, writePage("gave-up", "results/slow failed"));
    await compared.load("compare");
    assert.match(
        await compared.page.locator("main").innerText(),
        /^(.*\n+)?failed.* has failed with/,
    );
    await compared.end();
}

/** @param {Browser} browser */
async function testCallAdvice(browser) {
    shell(`"$BUILD/test/web/schedule" costly 10 MPI_Comm_split`);
    /** @type {Record<string, string>[]} */
    const advice = report("snapshot costly").advice;
    const visit = await Visit.start(browser, writePage("costly"));

    assert.equal(advice.find(({ call }) => call === "MPI_Comm_split")?.function, "main");
    await visit.load("overview");
    await visit.page.click("text=MPI_Comm_split on each rank");
    await visit.shows("functions");
    assert.equal(await visit.text("[data-card=rank-times] h2"), "MPI_Comm_split");
    assert.ok(await isInSight(visit, "[data-card=rank-times] h2"));
    await visit.end();
}

/** @param {Browser} browser */
export async function testOverview(browser) {
    await test("the first screen has the course, the parts, the advice and the methods", () =>
        testFirstScreen(browser));
    await test("a run without samples divides into the program and its calls", () =>
        testParts(browser));
    await test("a short last slice is as high as the others", () => testLastSlice(browser));
    await test("a dead run's first screen says where each rank stood", () => testDead(browser));
    await test("advice on an MPI call leads to that call", () => testCallAdvice(browser));
}
