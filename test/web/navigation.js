/* What the page keeps as the user moves about, and what the keyboard can do in a table. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { unfoldAll } from "./shown.js";
import { FILL, MIX, shell, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */

const SORTED = ["MPI_Send", "MPI_Recv", "MPI_Allreduce"];

/**
 * @param {Visit} visit
 * @param {string} name of the run
 */
async function switchTo(visit, name) {
    await visit.page.getByRole("link", { name, exact: true }).click();
    await visit.page.waitForSelector(`a[aria-current]:text-is('${name}')`);
}

/** @param {Visit} visit of two runs, of which the second has `fresh` in place of MIX */
async function testTwoRuns(visit) {
    const { page } = visit;

    await test("a search, an order and a zoom outlast tabs, Back, the other run and a reload", async () => {
        const assertKept = async () => {
            assert.deepEqual(await visit.names("functions"), SORTED);
            assert.equal(await page.locator(".flame button").count(), 3);
        };
        await visit.load("functions");
        await page.click(".flame button:has-text('fill')");
        await page.locator("[data-card=functions] input").fill("mpi_");
        await page
            .locator("[data-card=functions]")
            .getByRole("button", { name: "Exclusive" })
            .press("Enter");
        await page.keyboard.press("Enter");
        await visit.tab("mpi");
        await page.goBack();
        await visit.shows("functions");
        await assertKept();
        await visit.tab("waits");
        await visit.tab("functions");
        await assertKept();
        await switchTo(visit, "Before");
        await assertKept();
        assert.equal(await visit.text("[data-card=rank-times] h2"), FILL);
        await visit.load(await visit.addressHas("sort=exclusive_s"));
        await assertKept();
    });

    await test("a function that one run lacks is said to be absent there", async () => {
        await visit.load("compare");
        await page.click("[data-card=functions] a:has-text('only before')");
        await visit.shows("functions");
        assert.equal(await visit.text("[data-card=rank-times] h2"), MIX);
        await switchTo(visit, "After");
        assert.equal(
            await visit.text(".nothing"),
            `${MIX}This function is not in the profile of After.`,
        );
    });

    await test("the theme follows the system, and a switch outlasts the page", async () => {
        const theme = () => page.locator("html").getAttribute("data-theme");
        const background = () =>
            page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        const light = await background();
        await page.emulateMedia({ colorScheme: "dark" });
        await page.waitForSelector("[data-theme=dark]");
        assert.notEqual(await background(), light);
        await page.click(".theme");
        await visit.load("overview");
        assert.equal(await background(), light);
        await page.click(".theme");
        await page.emulateMedia({ colorScheme: "light" });
        await page.waitForSelector("[data-theme=light]");
        assert.equal(await theme(), "light");
    });
}

/** @param {Visit} visit of a ring of 40 ranks */
async function testTables(visit) {
    const { page } = visit;

    await test("Show more keeps the focus, and its rows and the scroll outlast a tab", async () => {
        await visit.load("mpi");
        await page
            .locator("[data-card=ranks]")
            .getByRole("button", { name: "Show more" })
            .press("Enter");
        assert.equal(
            await page.locator("[data-card=ranks] :focus td:first-child").textContent(),
            "8",
        );
        const scrolled = await page.evaluate(() => scrollY);
        await visit.go("run");
        await visit.tab("mpi");
        assert.equal((await visit.names("ranks")).length, 40);
        assert.ok(scrolled > 0);
        assert.equal(await page.evaluate(() => scrollY), scrolled);
    });

    await test("a rank's number finds its rows, and the key / finds the search", async () => {
        await page.locator("[data-card=ranks] input").fill(" Rank 3");
        assert.deepEqual(await visit.names("ranks"), ["3"]);
        await page.locator("[data-card=matrix] input").fill("3");
        assert.deepEqual(await visit.names("matrix"), ["2", "3", "3", "4"]);
        await visit.tab("functions");
        await page.locator("[data-card=functions] input").fill("20");
        assert.ok((await visit.column("functions", "min_rank")).includes("20"));
        await page.locator("[data-card=functions] input").fill("2");
        await page.evaluate(unfoldAll);
        assert.ok((await visit.names("functions")).includes("kernel_22"));
        await visit.tab("waits");
        await page.keyboard.press("/");
        await page.keyboard.type("no such thing");
        assert.equal(
            await visit.text("[data-card=waits] [role=status]"),
            "Nothing matches the search.",
        );
    });
}

/** @param {Browser} browser */
export async function testNavigation(browser) {
    shell(`"$BUILD/test/web/schedule" edited 20 fresh
        "$BUILD/bench/reading/generate" ring 40 10000`);
    const two = await Visit.start(browser, writePage("edited", "results/slow edited"));
    await testTwoRuns(two);
    await two.end();

    const ring = await Visit.start(browser, writePage("ring"));
    await testTables(ring);
    await ring.end();
}
