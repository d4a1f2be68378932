/* A function's details, the call tree, the flame graph and the source. */
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { deviceResult, sampledResult } from "./results.js";
import { assertFigures, FILL, MIX, report, shell, valueOf, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

/** @param {Visit} visit of the run in schedule.c */
async function testSchedule(visit) {
    const { page } = visit;

    await test("a function shows its time on each rank, its callers and its callees", async () => {
        await visit.load("functions");
        await page.locator("[data-card=tree]").getByRole("link", { name: "fill" }).click();
        assert.match(
            await visit.text("[data-card=rank-times] .hint"),
            /10.0 ms on rank 1 to 40.0 ms on rank 0/,
        );
        assert.equal(await visit.text("[data-card=callers] tbody"), "main50.0 ms50.0 ms2");
        await page.click("[data-card=callers] a");
        assert.equal(await visit.text("[data-card=rank-times] h2"), "main");
        assert.deepEqual(await visit.names("callees"), [
            MIX,
            FILL,
            "MPI_Allreduce",
            "MPI_Recv",
            "MPI_Send",
        ]);
        assertFigures(
            await visit.column("callees", "inclusive_s"),
            [0.068, 0.05, 0.045, 0.035, 0.002],
        );
    });

    await test("the tree folds, follows the chosen function, and searches", async () => {
        await page.getByRole("button", { name: "Callees of main" }).click();
        assert.deepEqual(await visit.names("tree"), ["main"]);
        await page.click("[data-card=functions] a:has-text('MPI_Send')");
        assert.equal(await visit.text(".tree .chosen .name"), "MPI_Send");
        await page.getByLabel("Search the tree").fill("recv");
        assert.deepEqual(await visit.names("tree"), ["main", "MPI_Recv"]);
    });

    await test("the flame graph is to scale and zooms", async () => {
        const box = page.locator(".flame button", { hasText: "vector::fill" });
        const share = async () =>
            ((await box.boundingBox())?.width ?? 0) /
            ((await page.locator(".flame").boundingBox())?.width ?? 1);
        assert.equal((await share()).toFixed(2), "0.25");
        await box.click();
        assert.equal((await share()).toFixed(2), "1.00");
        assert.equal(await visit.text("[data-card=rank-times] h2"), FILL);
    });
}

/** @param {Visit} visit of the solver */
async function testSolver(visit) {
    const { page } = visit;

    /** @param {RegExp} text of the line that must be marked, and in sight */
    async function assertAtLine(text) {
        await visit.settle();
        const row = page.locator(".source tr[aria-current]");
        assert.match(String(await row.textContent()), text);
        const isInSight = await row.evaluate((element) => {
            const { left, top, height } = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(left + 5, top + height / 2));
        });
        assert.ok(isInSight);
    }

    await test("a sampled function is in the one tree, and has details", async () => {
        await visit.load("functions?function=run_other()");
        assert.deepEqual(await visit.names("callers"), ["main estimated"]);
        assert.deepEqual(await visit.names("callees"), ["twin() (other.cc) sampled"]);
        assert.equal(await visit.text(".tree .chosen .name"), "run_other() sampled");
        await page.click("[data-card=callees] a");
        assert.match(
            await visit.text("[data-card=rank-times] .hint"),
            /^Estimated from samples.* It is at .*other.cc:/,
        );
    });

    await test("a hot line leads to itself, in an included file or in either twin", async () => {
        await visit.load("hotspots");
        await page.addStyleTag({ content: "[data-card=source] .scrolls { max-height: 60px }" });
        for (const [line, text] of Object.entries({
            "other.cc:8": /the other twin/,
            "body.inc:4": /included/,
            "main.cc:27": /the first twin/,
        })) {
            await page.click(`[data-card=lines] a:has-text('${line}')`);
            await assertAtLine(text);
        }
        await page.click("[data-card=functions] a:has-text('twin() (other.cc)')");
        await assertAtLine(/the other twin/);
        await visit.load(await visit.addressHas("other.cc"));
        await assertAtLine(/the other twin/);
        await page.click("[data-card=functions] a:has-text('relax')");
        await assertAtLine(/included/);
        assert.ok(
            (await visit.names("functions")).some((name) => /^folded_in.* inlined$/.test(name)),
        );
    });
}

/** @param {Browser} browser */
async function testLeftOut(browser) {
    /* Rank 0 sends for 2 ms and joins the allreduce for 40, in a run of over 1,000 s. */
    shell(`"$BUILD/test/web/schedule" lasting 1000000`);
    const visit = await Visit.start(browser, writePage("lasting"));
    await visit.load("functions");
    assert.match(
        await visit.text("[data-card=tree] [data-left-out]"),
        /^1 path with little time is left out/,
    );
    await visit.end();
}

/** @param {Browser} browser */
async function testRecursive(browser) {
    shell(`tracecc -O0 -g "$SRC/test/web/programs/recursive.c" -o recursive
        TPROF_DIR=recursion ./recursive`);
    const visit = await Visit.start(browser, writePage("recursion"));
    /** @type {{path: string[], inclusive_s: number}[]} */
    const nodes = report("tree recursion").nodes;
    const outermost = nodes.find(({ path }) => path.slice(-2).join() === "pong,ping");

    await visit.load("functions?function=pong");
    assertFigures(await visit.column("callees", "inclusive_s"), [outermost?.inclusive_s ?? 0]);
    await visit.load("functions?function=main");
    assert.deepEqual((await visit.names("callees")).sort(), ["ping", "tiny throttled"]);
    await visit.load("timeline?select=0,1000");
    await visit.page.waitForSelector("[data-card=selection] td:has-text('tiny throttled')");
    assert.match(await visit.text("[data-status]"), /Not all calls of the 1 throttled function/);
    await visit.end();
}

/** @param {Browser} browser */
async function testManyNames(browser) {
    shell(`for seed in 1 2; do "$BUILD/test/web/many_names" names-$seed $seed; done`);
    const visit = await Visit.start(browser, writePage("names", "names-1 names-2", "tprof"));
    /** @type {{name: string}[]} */
    const functions = report("summary names-2").functions;

    assert.ok(statSync("names.html").size < 10e6);
    await visit.load(`functions?function=${functions[functions.length - 1].name}`);
    assert.match(await visit.text(".nothing p"), /not among those that the page has room for/);
    assert.match(
        await visit.text("[data-card=functions] .banner"),
        /room for [\d,]+ of 30,001 rows/,
    );
    await visit.load(`timeline?find=${functions[1].name}`);
    await visit.page.press("input[type=search]", "Enter");
    await visit.page.waitForSelector("text=This file has no room for the calls of");
    await visit.end();
}

/** @param {Browser} browser */
async function testDevice(browser) {
    const visit = await Visit.start(browser, writePage(deviceResult()));
    /** @type {{name: string, share: number}[]} */
    const functions = report("summary device").functions;

    await visit.load("functions");
    const shareOf = (/** @type {string} */ name) =>
        visit.text(`.tree tr:has([title="${name}"]) .share`);
    assert.equal(valueOf(await shareOf(".application")), 1);
    assertFigures(
        [await shareOf("spin")],
        [functions.find(({ name }) => name === "spin")?.share ?? 0],
    );
    const roots = await visit.page.locator(".flame button:first-child").allTextContents();
    assert.deepEqual(roots, ["All threads", "On the devices"]);
    await visit.go("overview");
    assert.ok((await visit.names("hottest")).includes("spin on a device"));
    await visit.end();
}

/**
 * @param {Browser} browser
 * @param {string[]} features
 */
export async function testFunctions(browser, features) {
    const schedule = await Visit.start(browser, writePage("slow", "results/slow"));
    await testSchedule(schedule);
    await schedule.end();

    const solver = await Visit.start(browser, writePage(sampledResult()));
    await testSolver(solver);
    await solver.end();

    await test("a tree says how many paths it leaves out", () => testLeftOut(browser));
    await test("a recursion counts once, and a throttled function is marked", () =>
        testRecursive(browser));
    await test("two runs of very many functions fit, and the page says what it lacks", () =>
        testManyNames(browser));
    if (features.includes("gpu"))
        await test("a device's time is no part of the threads'", () => testDevice(browser));
}
