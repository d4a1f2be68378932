/* The loops in the view of the hot spots. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { assertFigures, pluck, report, shell, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

/** @param {Browser} browser */
async function testMarks(browser) {
    shell(`cc -O3 -g "$SRC"/test/loops/programs/{single,kernels}.c -lm -o single
        tracerun -o loops -c samples ./single recurrence 0.2 apart 0.1`);
    const visit = await Visit.start(browser, writePage("loops"));
    const marked = () => visit.page.locator('.source tr:has([data-loops="1"]) .code');

    await visit.load("hotspots");
    assertFigures(
        (await visit.column("loops", "self_s")).slice(0, 2),
        pluck(report("loops loops").loops, "self_s").slice(0, 2),
    );
    assert.match(await visit.text(".source .loop"), /^scalar loop, [\d.]+ ms$/);
    assert.equal(await marked().count(), 2);
    assert.match(String(await marked().first().textContent()), /\/\* recurrence \*\//);
    await visit.page.click("[data-card=loops] tr:has-text('may_overlap') a");
    assert.match(await visit.text(".source .loop"), /^vector loop, 128 bits, /);
    await visit.end();
}

/** @param {Browser} browser */
export async function testLoops(browser) {
    await test("loops have a table, and are marked in the source", () => testMarks(browser));
}
