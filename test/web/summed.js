/* A run that has totals for all of its time, and single events only in windows. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { partsOf } from "./parts.js";
import { summedResult } from "./results.js";
import { report, valueOf, writePage } from "./support.js";
import { coloured, place, tipAt } from "./timeline.js";

/** @import { Browser } from "playwright-core" */
/** @import { TimelineJson } from "tprof/timeline/model.js" */
/** @typedef {{from_s: number, to_s: number, length_s: number}} Window */

/** In pixels, with the rows folded: the ruler's marks, and a band within the first row. */
const MARKS_Y = 22;
const FIRST_ROW = /** @type {[number, number]} */ ([28, 29]);

/** @returns {Window[]} */
function windowsOfRun() {
    return report(`info ${summedResult()}`).windows;
}

function timelineOfPage() {
    const parts = partsOf(readFileSync("summed.html", "utf8"));
    return /** @type {TimelineJson} */ (parts.get("0/timeline"));
}

/** The middle half of the longest time in which rank 0 has no events. */
function gapOfRun() {
    const { rows, ticks_per_second: rate } = timelineOfPage();
    const stretches = rows[0].stretches ?? [];
    const [[from, to]] = stretches
        .slice(1)
        .map((stretch, i) => [stretches[i].to / rate, stretch.from / rate])
        .sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
    return { from: (3 * from + to) / 4, to: (from + 3 * to) / 4 };
}

/**
 * Goes through all windows, each of which must then be in view with its calls.
 * @param {Visit} visit
 */
async function visitWindows(visit) {
    const windows = windowsOfRun();
    const next = visit.page.getByRole("button", { name: "Next window" });

    assert.ok(windows.length > 2);
    for (const [i, window] of windows.entries()) {
        await (i % 2 ? visit.page.press(".timeline", "N") : next.click());
        await visit.settle();
        assert.match(await visit.text("[data-status]"), /The rest shows every call|Every call/);
        const title = `Window ${i + 1} of ${windows.length}`;
        const tip = await tipAt(visit, 0.5, MARKS_Y);
        assert.ok(tip.startsWith(title), tip);
        assert.ok(Math.abs(valueOf(tip.split(/For|Click/)[1]) / window.length_s - 1) < 0.01);
        assert.match(await tipAt(visit, 0.5, FIRST_ROW[0] + 5), /Rank 0, thread 0From/);
    }
    assert.ok(await next.isDisabled());
}

/** @param {Visit} visit */
async function testGap(visit) {
    const { from, to } = gapOfRun();

    await visit.load(`timeline?open=none&height=36&show=messages,waits,path&from=${from}&to=${to}`);
    assert.match(await visit.text("[data-status]"), /Hatched parts have no single calls[^.]*\.$/);
    assert.match(await tipAt(visit, 0.5, FIRST_ROW[0]), /^Totals of a slice, not single.*%work/);
    for (const colour of ["root", "user", "user-2", "user-3", "mpi", "wait", "text"])
        assert.equal(await coloured(visit, colour, [0.01, 0.99], FIRST_ROW), 0, colour);
    await visit.page.mouse.click(...(await place(visit, 0.5, FIRST_ROW[0])).onPage);
    await visit.settle();
    assert.equal(await visit.page.locator(".selection .card").count(), 0);
    await visit.page.fill("input[type=search]", "work");
    await visit.page.keyboard.press("Enter");
    assert.match(await visit.text("[data-search] p"), /Calls in hatched parts cannot be found/);
}

/** @param {Visit} visit */
async function testSelection(visit) {
    const [largest] = report(`summary ${summedResult()}`).functions;

    await visit.load("timeline?select=0,1000");
    assert.match(await visit.text("[data-card=selection] .hint"), /Estimated from the totals/);
    const names = await visit.names("selection");
    const times = await visit.column("selection", "exclusive_s");
    assert.ok(
        Math.abs(valueOf(times[names.indexOf(largest.name)]) / largest.exclusive_s - 1) < 0.1,
    );
}

/** Both ends of an arrow must lie where their rows have events. */
function testArrows() {
    const timeline = timelineOfPage();
    const { items } = timeline.messages;
    /** @type {(location: number, time: number) => boolean | undefined} */
    const hasEvents = (location, time) =>
        timeline.rows
            .find((row) => row.location === location)
            ?.stretches?.some(({ from, to }) => from <= time && time <= to);

    assert.ok(items.length > 0);
    for (let i = 0; i < items.length; i += 5) {
        const [sender, sent, receiver, ticks] = items.slice(i, i + 4);
        assert.ok(hasEvents(sender, sent) && hasEvents(receiver, sent + ticks));
    }
}

/** @param {Browser} browser */
export async function testSummed(browser) {
    const visit = await Visit.start(browser, writePage("summed", summedResult()));

    await test("the page says what part has single events, and draws the course", async () => {
        await visit.load("overview");
        const banner = await visit.text(".banner.plain");
        assert.ok(banner.includes(`of this run, in ${windowsOfRun().length} windows.`), banner);
        assert.match(banner, /estimates are marked/);
        await visit.page.locator("[data-card=course] canvas").hover();
        assert.match(await visit.text(".tip"), /^Slice from.*MPI[\d.]+ .?s/);
        assert.equal(await visit.page.locator("[data-card=resident] canvas").count(), 1);
    });
    await test("a gap shows totals, and no call, wait or path", () => testGap(visit));
    await test("a selection over gaps is estimated from the totals", () => testSelection(visit));
    await test("no arrow ends in a gap", testArrows);
    await test("a button leads from window to window", async () => {
        await visit.load("timeline?open=none&height=36&show=none");
        await visitWindows(visit);
    });
    await visit.end();
}
