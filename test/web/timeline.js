/* The timeline of the run in schedule.c. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { FILL, MIX, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

/** Where the page puts things, in pixels, with the rows folded. */
const GUTTER = 132;
export const RULER = 26;
const ROW = 36;

/**
 * A place on the canvas.
 * @param {Visit} visit
 * @param {number} part of the time in view
 * @param {number} y
 */
export async function place(visit, part, y) {
    const box = await visit.page.locator(".timeline canvas").boundingBox();
    assert.ok(box);
    const x = GUTTER + part * (box.width - GUTTER);
    return { x, y, onPage: /** @type {const} */ ([box.x + x, box.y + y]) };
}

/**
 * The share of a rectangle's pixels that have one of the theme's colours.
 * @param {Visit} visit
 * @param {string} colour
 * @param {[from: number, to: number]} parts of the time in view
 * @param {[top: number, height: number]} rows
 */
export async function coloured(visit, colour, parts, [top, height]) {
    const [left, right] = await Promise.all(parts.map((part) => place(visit, part, 0)));
    await visit.settle();
    return visit.page.evaluate(
        ({ name, area: [x, y, across, down] }) => {
            const wanted = Number.parseInt(
                getComputedStyle(document.body).getPropertyValue(`--${name}`).slice(1),
                16,
            );
            const pen = new OffscreenCanvas(across, down).getContext("2d");
            pen?.drawImage(
                /** @type {HTMLCanvasElement} */ (document.querySelector(".timeline canvas")),
                -x,
                -y,
            );
            const view = new DataView(
                pen?.getImageData(0, 0, across, down).data.buffer ?? new ArrayBuffer(0),
            );
            let count = 0;
            for (let i = 0; i < view.byteLength; i += 4)
                count += Number(view.getUint32(i) === wanted * 256 + 255);
            return count / (across * down);
        },
        { name: colour, area: [left.x, top, right.x - left.x, height].map(Math.round) },
    );
}

/** @param {Visit} visit */
async function inView(visit) {
    await visit.settle();
    return (await visit.text("[data-status]")).match(/^.*?s\./)?.[0];
}

/**
 * @param {Visit} visit
 * @param {number} part
 * @param {number} y
 */
export async function tipAt(visit, part, y) {
    await visit.page.mouse.move(...(await place(visit, part, y)).onPage);
    return visit.text(".tip");
}

/**
 * The selection that the address has: its times and its location.
 * @param {Visit} visit
 */
export async function selection({ page }) {
    const hash = await page.evaluate(() => location.hash);
    return new URLSearchParams(hash.split("?")[1]).get("select")?.split(",").map(Number) ?? [];
}

/** @param {Visit} visit */
async function testDrawing(visit) {
    const { page } = visit;

    await test("calls, waits and messages are drawn where they happened", async () => {
        await visit.load("timeline?open=none&height=36");
        assert.match(await visit.text("[data-status]"), /Every call is shown/);
        assert.equal(await coloured(visit, "mpi", [0.61, 0.99], [RULER + 2, 4]), 1);
        assert.equal(await coloured(visit, "mpi", [0.46, 0.94], [RULER + ROW + 2, 4]), 0);
        assert.equal(await coloured(visit, "wait", [0.11, 0.39], [RULER + 2 * ROW - 7, 3]), 1);
        assert.equal(await coloured(visit, "wait", [0.41, 0.99], [RULER + 2 * ROW - 7, 3]), 0);
        assert.match(
            await tipAt(visit, 0.2, RULER + ROW + 9),
            /^MPI_Recv.*Took35.0 ms.*late sender, for rank 0$/,
        );
        assert.match(
            await tipAt(visit, 0.425, RULER + ROW - 1),
            /Message2.00 KiB, Rank 0 to Rank 1, in 5.00 ms$/,
        );
    });

    await test("the critical path changes from rank 0 to rank 1", async () => {
        /** @type {(parts: [number, number], row: number) => Promise<number>} */
        const onPath = (parts, row) => coloured(visit, "text", parts, [RULER + row * ROW + 3, 1]);
        assert.equal(await onPath([0.01, 0.39], 0), 0);
        assert.doesNotMatch(await visit.text(".legend"), /Critical path/);
        await page.getByRole("button", { name: "Critical path" }).click();
        assert.match(await visit.text(".legend"), /Critical path/);
        assert.deepEqual(
            [
                await onPath([0.01, 0.39], 0),
                await onPath([0.46, 0.94], 0),
                await onPath([0.46, 0.94], 1),
            ],
            [1, 0, 1],
        );
    });

    await test("a row's label nests its calls", async () => {
        await page.mouse.click(...(await place(visit, -0.08, RULER + 9)).onPage);
        await visit.settle();
        assert.match(await tipAt(visit, 0.2, RULER + 9), /^main.*Took100 ms/);
        assert.ok((await tipAt(visit, 0.2, RULER + ROW + 9)).includes(FILL));
    });
}

/** @param {Visit} visit */
async function testMoving(visit) {
    const { page } = visit;

    await test("keys, the wheel and dragging zoom and pan, and the address keeps the place", async () => {
        await page.locator(".timeline").press("+");
        assert.equal(await inView(visit), "25.0 ms to 75.0 ms.");
        await page.keyboard.press("ArrowRight");
        await visit.load(await visit.addressHas("from=0.035"));
        assert.equal(await inView(visit), "35.0 ms to 85.0 ms.");

        await page.mouse.move(...(await place(visit, 0.25, RULER + 9)).onPage);
        await page.mouse.down();
        await page.mouse.move(...(await place(visit, 0.75, RULER + 9)).onPage);
        await page.mouse.up();
        assert.equal(await inView(visit), "10.0 ms to 60.0 ms.");
        await page.mouse.wheel(0, -Math.log(2) / Math.log(1.003));
        await page.waitForSelector("[data-status]:has-text('28.')");
        assert.match((await inView(visit)) ?? "", /^28\.\d ms to 53\.\d ms/);
        await page.keyboard.press("0");
        assert.equal(await inView(visit), "0 ms to 100 ms.");
    });

    await test("a selected span shows its own profile", async () => {
        await page.mouse.move(...(await place(visit, 0.25, 10)).onPage);
        await page.mouse.down();
        await page.mouse.move(...(await place(visit, 0.5, 10)).onPage);
        await page.mouse.up();
        await page.waitForSelector("[data-card=selection]");
        assert.deepEqual(await visit.names("selection"), [
            "MPI_Recv",
            FILL,
            MIX,
            "MPI_Send",
            "main",
        ]);
        assert.deepEqual(await visit.column("selection", "exclusive_s"), [
            "20.0 ms",
            "15.0 ms",
            "13.0 ms",
            "2.00 ms",
            "0 s",
        ]);
    });

    await test("a search dims the rest, and Enter goes from call to call", async () => {
        await visit.load("timeline?open=none&height=36");
        await page.fill("input[type=search]", "ALLRED");
        assert.equal(await coloured(visit, "dim", [0.01, 0.39], [RULER + 2, 4]), 1);
        assert.equal(await coloured(visit, "mpi", [0.61, 0.99], [RULER + 2, 4]), 1);
        for (const length of ["40.0 ms", "5.00 ms", "40.0 ms"]) {
            await page.keyboard.press("Enter");
            await page.waitForSelector(`h2:text-is("Profile of the selected ${length}")`);
        }
    });
}

/** @param {Visit} visit */
async function testKeys(visit) {
    const { page } = visit;
    /** @param {string} key */
    const picked = async (key) => {
        await page.press(".timeline", key);
        await visit.settle();
        return visit.text(".picked");
    };

    await test("keys pick a call in view, and go on to its neighbours", async () => {
        await visit.load("timeline?open=none&from=0.031&to=0.051");
        assert.match(await picked("Enter"), /MPI_Send on Rank 0, .* from 40.00 ms for 2.00 ms/);
        assert.match(await picked("Shift+ArrowDown"), /MPI_Recv on Rank 1/);
        assert.match(await picked("Shift+ArrowRight"), /on Rank 1, .* from 45.0 ms for 50.0 ms/);
        assert.match(await picked("Shift+ArrowRight"), /MPI_Allreduce on Rank 1/);
        assert.match(await picked("Shift+ArrowLeft"), /on Rank 1, .* for 50.0 ms/);
        await picked("E");
        assert.match(await picked("Shift+ArrowUp"), /main on Rank 1/);
    });

    await test("capitals work, and Clear gives the focus to the timeline", async () => {
        await visit.load("timeline?from=0.02&to=0.04");
        for (const key of "S0Z") await page.press(".timeline", key);
        assert.equal(await inView(visit), "18.0 ms to 42.0 ms.");
        await page.waitForSelector("[data-card=selection]");
        await page.getByRole("button", { name: "Clear" }).press("Enter");
        assert.equal(await page.locator(".timeline:focus").count(), 1);
        assert.equal(await page.locator("[data-card=selection]").count(), 0);
    });

    await test("Back brings the zoom, the rows, the search and the selection back", async () => {
        const picture = () =>
            page
                .locator(".timeline canvas")
                .evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
        await visit.load("timeline?open=none");
        for (const key of ["+", "Enter", "e"]) await page.press(".timeline", key);
        await page.getByRole("button", { name: "Taller rows" }).click();
        await page.fill("input[type=search]", "send");
        await visit.addressHas("find=send");
        await visit.settle();
        const before = await picture();
        await visit.tab("functions");
        await page.goBack();
        await visit.shows("timeline");
        assert.ok((await picture()) === before);
    });

    await test("two ranks fill a tall window", async () => {
        await visit.load("timeline");
        await page.setViewportSize({ width: 1360, height: 700 });
        await visit.settle();
        const height = async () => (await page.locator(".timeline").boundingBox())?.height ?? 0;
        const low = await height();
        await page.getByRole("button", { name: "Nested calls" }).click();
        await page.setViewportSize({ width: 1360, height: 1000 });
        await visit.settle();
        assert.ok(low > 700 / 2 && (await height()) > 1000 * 0.65);
    });
}

/** @param {Browser} browser */
export async function testTimeline(browser) {
    const visit = await Visit.start(browser, writePage("slow", "results/slow"));
    await testDrawing(visit);
    await testMoving(visit);
    await testKeys(visit);
    await visit.end();
}
