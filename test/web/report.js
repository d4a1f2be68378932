/* The views of the run in schedule.c, whose figures are known from its construction. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { mixedResult } from "./results.js";
import { failure, shell, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

/** Every view and, if this run has no data for it, the command whose sentence must say why. */
const VIEWS = {
    overview: null,
    timeline: null,
    functions: null,
    waits: null,
    mpi: null,
    omp: "omp",
    io: "io",
    hotspots: "hotspots",
    memory: "memory",
    gpu: "gpu",
    run: null,
};

/**
 * An empty view must have sentences, each of which its command prints too.
 * @param {Visit} visit
 * @param {string} command with its options and its result
 */
async function assertSaysWhy(visit, command) {
    const sentences = await visit.page.locator(".nothing p").allTextContents();
    const printed = shell(`tprof ${command}`).replace(/\s+/g, " ");
    assert.ok(sentences.length > 0, command);
    for (const sentence of sentences) assert.ok(printed.includes(sentence), sentence);
    return sentences.join(" ");
}

/** @param {Visit} visit */
async function testViews(visit) {
    const { page } = visit;

    await test("the overview has the snapshot's figures, and names stay text", async () => {
        await visit.load("", "overview");
        const keys = [
            "elapsed_s",
            "mpi_time_s",
            "mpi_imbalance_s",
            "efficiency.parallel",
            "efficiency.load_balance",
        ];
        const texts = await Promise.all(keys.map((key) => visit.text(`[data-fact="${key}"]`)));
        assert.deepEqual(texts, ["100 ms", "41.0 ms", "32.5 ms", "59.0%", "98.3%"]);
        assert.equal(await visit.text("h1"), "./app </title><b>");
        const [bar, whole] = await Promise.all(
            [".bars .meter i", ".bars .meter"].map((part) =>
                page.locator(part).first().boundingBox(),
            ),
        );
        assert.equal(((bar?.width ?? 0) / (whole?.width ?? 1)).toFixed(2), "0.59");
    });

    await test("advice leads to its evidence, and Back returns", async () => {
        await page.click("text=See the waits");
        await visit.shows("waits");
        assert.deepEqual(await visit.column("waits", "time_s"), ["35.0 ms", "30.0 ms"]);
        assert.deepEqual(await visit.column("waits", "cause_rank"), ["1", "0"]);
        await page.goBack();
        await visit.shows("overview");
    });

    await test("every view opens, and one with no data has its command's sentence", async () => {
        assert.deepEqual(await visit.views(), Object.keys(VIEWS));
        for (const [view, command] of Object.entries(VIEWS)) {
            await visit.tab(view);
            if (command) await assertSaysWhy(visit, `${command} results/slow`);
            else assert.equal(await page.locator(".nothing").count(), 0);
            assert.equal(await page.locator("img, b").count(), 0);
            assert.doesNotMatch(await page.innerText("body"), /undefined|NaN|null|\[object/);
        }
    });

    await test("MPI shows bytes, the matrix and the hosts", async () => {
        await visit.tab("mpi");
        assert.deepEqual(await visit.column("ranks", "time_s"), ["42.0 ms", "40.0 ms"]);
        const map = page.locator(".heatmap canvas");
        const { width = 0 } = (await map.boundingBox()) ?? {};
        await map.hover({ position: { x: 0.8 * width, y: 0.3 * width } });
        assert.equal(await visit.text(".tip"), "From rank 0 to rank 1Messages1Bytes2.00 KiB");
        assert.deepEqual(await visit.column("matrix", "bytes"), ["2.00 KiB"]);
        assert.deepEqual(await page.locator(".host ul").allTextContents(), ["0", "1"]);
    });
}

/** @param {Browser} browser */
async function testOptions(browser) {
    await test("two runs are compared, and each has its own report", async () => {
        const visit = await Visit.start(browser, writePage("both", "results/slow results/fast*"));
        await visit.load("", "compare");
        assert.equal(
            await visit.text("[data-card=figures] tbody tr"),
            "Elapsed100 ms80.0 ms-20.0%",
        );
        assert.deepEqual((await visit.column("functions", "change_s")).slice(0, 3), [
            "-10.0 ms",
            "-10.0 ms",
            "0 s",
        ]);
        await visit.tab("overview");
        assert.equal(await visit.text("[data-fact=elapsed_s]"), "80.0 ms");
        await visit.page.getByRole("link", { name: "Before" }).click();
        await visit.page.waitForSelector("[data-fact=elapsed_s]:text-is('100 ms')");
        await visit.end();
    });

    await test("a page of a part of the run says so", async () => {
        const visit = await Visit.start(
            browser,
            writePage("part", "--ranks 1 --from 0.05 results/slow"),
        );
        await visit.load("timeline?select=0.05,0.1");
        assert.match(await visit.text(".banner"), /--ranks 1 --from 0.05$/);
        await visit.page.waitForSelector("[data-card=selection]");
        assert.deepEqual(await visit.column("selection", "exclusive_s"), [
            "45.0 ms",
            "5.00 ms",
            "0 s",
        ]);
        await visit.end();
    });

    await test("a comparison of parts says so, and a caller that is open throughout is in both", async () => {
        const operands = "--from 0.01 --to 0.015 results/slow results/fast*";
        const visit = await Visit.start(browser, writePage("parts", operands));
        await visit.load("compare");
        assert.match(await visit.text(".banner"), /--from 0.01 --to 0.015$/);
        assert.ok((await visit.names("functions")).includes("main"));
        await visit.end();
    });

    await test("a view that is empty only in this part of the run blames no collector", async () => {
        const operands = `--to 0.000001 ${mixedResult()}`;
        const visit = await Visit.start(browser, writePage("early", operands));
        for (const [view, expected] of Object.entries({
            hotspots: /^No sample fell in this view/,
            io: /^No file on a disk was read or written/,
        })) {
            await visit.load(view);
            assert.match(await assertSaysWhy(visit, `${view} ${operands}`), expected);
        }
        await visit.end();
    });

    await test("html refuses a wrong call, a bad result and a file that it cannot write", () => {
        assert.match(failure("tprof html a b c", 2), /compares two.*\n$/);
        assert.match(failure("tprof html -o none.html missing", 1), /missing.*\n$/);
        assert.ok(!existsSync("none.html"));
        assert.match(failure("tprof html -o /dev/full results/slow", 1), /No space left.*\n$/);
    });
}

/** @param {Browser} browser */
export async function testReport(browser) {
    const visit = await Visit.start(browser, writePage("slow", "results/slow"));
    await testViews(visit);
    await visit.end();
    await testOptions(browser);
}
