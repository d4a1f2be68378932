/* The views of the run in schedule.c, whose figures are known from its construction. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { assertFigures, failure, FILL, MIX, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

/** Every view and, if this run has no data for it, the collector that it must name. */
const VIEWS = {
    overview: null,
    timeline: null,
    functions: null,
    waits: null,
    mpi: null,
    omp: "locks",
    io: "io",
    hotspots: "samples",
    memory: "memory",
    gpu: "gpu",
    run: null,
};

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

    await test("every view opens, and one with no data says how to collect it", async () => {
        assert.deepEqual(await visit.views(), Object.keys(VIEWS));
        for (const [view, collector] of Object.entries(VIEWS)) {
            await visit.tab(view);
            const advice = await page.locator(".nothing pre").allTextContents();
            assert.deepEqual(
                advice,
                collector ? [`tracerun --collect ${collector} ./program`] : [],
            );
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
        assert.deepEqual(await page.locator(".host ul").allTextContents(), ["0", "1"]);
    });

    await test("the theme follows the system and the switch", async () => {
        const background = () =>
            page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        const light = await background();
        await page.emulateMedia({ colorScheme: "dark" });
        await page.waitForSelector("[data-theme=dark]");
        assert.notEqual(await background(), light);
        await page.click(".theme");
        assert.equal(await background(), light);
    });
}

/** @param {Visit} visit */
async function testFunctions(visit) {
    const { page } = visit;

    await test("functions sort and search by keyboard, and the address keeps both", async () => {
        await visit.tab("functions");
        assert.deepEqual(await visit.names("functions"), [
            MIX,
            FILL,
            "MPI_Allreduce",
            "MPI_Recv",
            "MPI_Send",
            "main",
        ]);
        assertFigures(
            await visit.column("functions", "exclusive_s"),
            [0.068, 0.05, 0.045, 0.035, 0.002, 0],
        );
        await page.keyboard.press("/");
        await page.keyboard.type("mpi_");
        await page.getByRole("button", { name: "Exclusive" }).press("Enter");
        await page.keyboard.press("Enter");
        const sorted = ["MPI_Send", "MPI_Recv", "MPI_Allreduce"];
        assert.deepEqual(await visit.names("functions"), sorted);
        await visit.load(await visit.addressHas("sort=exclusive_s"));
        assert.deepEqual(await visit.names("functions"), sorted);
    });

    await test("a function shows its time on each rank", async () => {
        await page.locator("[data-card=tree]").getByRole("link", { name: FILL }).click();
        assert.match(
            await visit.text("[data-card=rank-times] .hint"),
            /10.0 ms on rank 1 to 40.0 ms on rank 0/,
        );
        await page.locator("[data-card=rank-times] canvas").hover({ position: { x: 1000, y: 50 } });
        assert.equal(await visit.text(".tip"), "Rank 1Exclusive10.0 ms");
    });

    await test("the flame graph is to scale and zooms, and the tree folds", async () => {
        const box = page.locator(".flame button", { hasText: FILL });
        const share = async () =>
            ((await box.boundingBox())?.width ?? 0) /
            ((await page.locator(".flame").boundingBox())?.width ?? 1);
        assert.equal((await share()).toFixed(2), "0.25");
        await box.click();
        assert.equal((await share()).toFixed(2), "1.00");
        assert.equal((await visit.names("tree")).length, 6);
        await page.getByRole("button", { name: "Callees of main" }).click();
        assert.deepEqual(await visit.names("tree"), ["main"]);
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
    await testFunctions(visit);
    await visit.end();
    await testOptions(browser);
}
