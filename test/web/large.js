/* Traces that are too long, or too wide, to be shown whole. */
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { report, shell, valueOf, writePage } from "./support.js";
import { coloured } from "./timeline.js";

/** @import { Browser } from "playwright-core" */

/** @param {Browser} browser */
async function testLong(browser) {
    const visit = await Visit.start(browser, writePage("long", "results/long", "tprof"));
    /** @type {{name: string, kind: string, share: number}[]} */
    const functions = report("summary --ranks 0 results/long").functions;
    const inMpi = functions.reduce((sum, { kind, share }) => sum + (kind === "mpi" ? share : 0), 0);

    await visit.load("timeline?open=none&height=36&show=none");
    assert.match(await visit.text("[data-status]"), /Reduced to steps of .*tprof serve/);
    assert.ok(Math.abs((await coloured(visit, "mpi", [0, 1], [26, 33])) - inMpi) < 0.01);
    await visit.load("timeline?open=none&show=messages");
    assert.match(await visit.text("[data-status]"), /\b\d\d arrows from a sample/);
    await visit.load("timeline?select=0.1,0.10001,0");
    assert.match(await visit.text("[data-card=selection] .hint"), /too short for an estimate/);
    await visit.load("timeline?select=0,1000,0");
    assert.match(await visit.text("[data-card=selection] .hint"), /Estimated/);
    const [name] = await visit.names("selection");
    const [share] = await visit.column("selection", "share");
    assert.equal(name, functions[0].name);
    assert.ok(Math.abs(valueOf(share) - functions[0].share) < 0.002);
    await visit.end();
}

/**
 * By how much the blue of a pixel differs from that of the next one, on average, within the rows.
 * @param {Visit} visit
 */
function roughness({ page }) {
    return page.locator(".timeline canvas").evaluate((canvas) => {
        const pen = new OffscreenCanvas(400, 200).getContext("2d");
        pen?.drawImage(/** @type {HTMLCanvasElement} */ (canvas), -400, -50);
        const data = pen?.getImageData(0, 0, 400, 200).data ?? [];
        let sum = 0;
        for (let i = 6; i < data.length; i += 4) sum += Math.abs(data[i] - data[i - 4]);
        return sum / (data.length / 4);
    });
}

/** @param {Browser} browser */
async function testWide(browser) {
    shell(`"$BUILD/bench/reading/generate" wide 1024 100000`);
    const visit = await Visit.start(browser, writePage("wide", "wide", "tprof"));
    const { page } = visit;

    assert.ok(statSync("wide.html").size < 10e6);
    await visit.load("mpi");
    assert.equal(await page.locator(".host li").count(), 1024);
    await page.locator(".heatmap canvas").hover({ position: { x: 53, y: 37 } });
    assert.match(await visit.text(".tip"), /^From ranks 0–7 to ranks 0–7/);
    await visit.tab("timeline");
    assert.ok((await roughness(visit)) < 12);
    await page.locator(".timeline").evaluate((rows) => rows.scrollTo(0, rows.scrollHeight));
    await visit.settle();
    const box = await page.locator(".timeline").boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + 20, box.y + box.height - 1);
    assert.match(await visit.text(".tip strong"), /^Rank 102[23],/);
    await visit.end();
}

/** @param {Browser} browser */
export async function testLarge(browser) {
    await test("a reduced timeline says so, and keeps each function's share", () =>
        testLong(browser));
    await test("1,024 ranks fit the matrix, the hosts and the timeline", () => testWide(browser));
}
