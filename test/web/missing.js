/* A page that lacks a part or a table must say so, and not pretend that the run has no data. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Visit } from "./browser.js";
import { partsOf, withPart } from "./parts.js";
import { shell } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { TableJson } from "tprof/types/report.js" */

/**
 * @param {string} html
 * @param {string} command
 * @param {string} key
 */
function withoutTable(html, command, key) {
    const report = /** @type {{tables: TableJson[]}} */ (partsOf(html).get(`0/${command}`));
    const tables = report.tables.filter((table) => table.key !== key);
    return withPart(html, `0/${command}`, { ...report, tables });
}

/**
 * Opens a view of a page, which must show an error and also throw it.
 * @param {Browser} browser
 * @param {string} html
 * @param {string} view
 * @param {string} error
 */
async function assertFails(browser, html, view, error) {
    writeFileSync("missing.html", html);
    const visit = await Visit.start(browser, pathToFileURL("missing.html").href);

    await Promise.all([
        visit.page.waitForEvent("pageerror"),
        visit.page.goto(`${visit.address}#${view}`),
    ]);
    assert.equal(await visit.text("main.failure h2"), "This view could not be drawn");
    assert.equal(await visit.text("main.failure p"), error);
    assert.equal(visit.faults.splice(0).length, 1);
    await visit.end();
}

/** @param {string} part */
function cutOff(part) {
    return `The report is cut off or damaged: its part "${part}" cannot be read.`;
}

/** @param {Browser} browser */
export async function testMissing(browser) {
    const html = shell("tprof html -o - results/slow");

    await test("a missing table is shown as an error", async () => {
        for (const [command, key] of [
            ["waits", "causes"],
            ["mpi", "calls"],
        ]) {
            const error = `The report of tprof ${command} has no table "${key}".`;
            await assertFails(browser, withoutTable(html, command, key), command, error);
        }
    });

    await test("tables that a run has all or none of may not be missing singly", async () => {
        for (const key of ["functions", "rma_matrix"]) {
            const error = `The report of tprof mpi has no table "${key}".`;
            await assertFails(browser, withoutTable(html, "mpi", key), "mpi", error);
        }
    });

    await test("a file that is cut off anywhere says so", async () => {
        const parts = html.indexOf("data-part");
        for (const end of [parts + 100, html.lastIndexOf("</script>") - 20])
            await assertFails(browser, html.slice(0, end), "overview", cutOff("index"));

        writeFileSync("missing.html", html.slice(0, parts / 2));
        const visit = await Visit.start(browser, pathToFileURL("missing.html").href);
        await visit.page.goto(visit.address);
        assert.match(await visit.page.innerText("body"), /^Opening the report.*is cut off.*\.$/);
        await visit.end();
    });

    await test("a missing part is shown as an error", async () => {
        for (const [name, view] of [
            ["0/gpu", "gpu"],
            ["0/kinds", "overview"],
            ["index", "overview"],
        ]) {
            await assertFails(browser, withPart(html, name, null), view, cutOff(name));
        }
    });
}
