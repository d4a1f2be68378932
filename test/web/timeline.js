/* The timeline of the run in schedule.c. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { FILL, MIX, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

/** Where the page puts things, in pixels, with the rows folded. */
const GUTTER = 132;
const RULER = 26;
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

/** @param {Visit} visit */
async function testDrawing(visit) {
    const { page } = visit;

    await test("calls, waits and messages are drawn where they happened", async () => {
        await visit.load("timeline?open=none");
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
        await page.getByRole("button", { name: "Critical path" }).click();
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
        assert.ok((await tipAt(visit, 0.2, RULER + 27)).startsWith(FILL));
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
        await visit.load("timeline?open=none");
        await page.fill("input[type=search]", "ALLRED");
        assert.equal(await coloured(visit, "dim", [0.01, 0.39], [RULER + 2, 4]), 1);
        assert.equal(await coloured(visit, "mpi", [0.61, 0.99], [RULER + 2, 4]), 1);
        for (const length of ["40.0 ms", "5.00 ms", "40.0 ms"]) {
            await page.keyboard.press("Enter");
            await page.waitForSelector(`h2:text-is("Profile of the selected ${length}")`);
        }
    });
}

/** @param {Browser} browser */
export async function testTimeline(browser) {
    const visit = await Visit.start(browser, writePage("slow", "results/slow"));
    await testDrawing(visit);
    await testMoving(visit);
    await visit.end();
}
