/* The server's list of results, and results that change while they are served. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { partsOf } from "./parts.js";
import { exampleResult, stoppedResult } from "./results.js";
import { answerTo, get, statusOf, withServer } from "./serving.js";
import { assertFigures, failure, report, SANITIZED, shell } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { RunIndex } from "tprof/types/parts.js" */
/** @import { ReportJson } from "tprof/types/report.js" */
/** @import { DeclaredTypes } from "./compiler.js" */
/** @import { Server } from "./serving.js" */

const KILLED = 137;
/** These are more than the page asks about at once. */
const COPIES = 30;

/** The folder of the run that started first is the later one to change, and comes later by name. */
function makeResults() {
    stoppedResult();
    shell(`mkdir listed
        cd listed
        tracerun -q -o ../first sleep 0.02
        tracerun -q -o ../second sleep 0.01
        cp -r ../second after
        cp -r ../first before
        touch -d '1 hour ago' after
        cp -r ../${exampleResult()} halo
        cp -r ../results/slow lacking
        rm lacking/traces/1.evt
        cp -r ../stopped stopped
        cp -r '../results/fast & new' 'fast & new'
        cp -r ../results/slow $'caf\\xe9'
        mkdir broken
        echo x >broken/traces.otf2
        for i in $(seq ${COPIES}); do cp -r ../results/slow copy-$i; done`);
    failure(`tracerun -q -o listed/killed sh -c 'kill -KILL $$'`, KILLED);
    failure(`tracerun -q -o listed/failed sh -c 'exit 3'`, 3);
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {string[]} keys
 */
function cellsOf({ page }, name, keys) {
    const row = page.locator("tr", { has: page.getByRole("link", { name, exact: true }) });
    return Promise.all(keys.map((key) => row.locator(`[data-key=${key}]`).innerText()));
}

/**
 * @param {Visit} visit
 * @param {Server} server
 * @param {DeclaredTypes} types
 */
async function testStates(visit, server, types) {
    const files = () => shell("find listed/{killed,halo,lacking} -printf '%p %s %C@\\n' | sort");
    const before = files();
    const keys = ["state", "command", "ranks"];
    const halo = report("info listed/halo");

    await visit.load("", "results");
    assert.equal((await visit.names("results")).length, COPIES + 11);
    assert.deepEqual((await visit.names("results")).slice(0, 5), [
        "live",
        "failed",
        "killed",
        "after",
        "before",
    ]);
    assert.deepEqual(await cellsOf(visit, "halo", keys), ["finished", "./halo 20", "3"]);
    assertFigures(await cellsOf(visit, "halo", ["elapsed_s"]), [halo.elapsed_s]);
    assert.deepEqual(await cellsOf(visit, "live", keys), ["running", "cat", "1"]);
    assert.deepEqual(await cellsOf(visit, "killed", keys), ["died", "sh -c kill -KILL $$", "1"]);
    assert.deepEqual(await cellsOf(visit, "failed", ["state"]), ["finished exit status 3"]);
    assert.deepEqual(await cellsOf(visit, "lacking", ["state"]), ["damaged"]);
    assert.deepEqual(await cellsOf(visit, "stopped", ["state"]), ["incomplete"]);
    assert.deepEqual(await cellsOf(visit, "broken", ["state"]), ["unreadable"]);
    assert.deepEqual(await cellsOf(visit, `copy-${COPIES}`, ["state"]), ["finished"]);
    assert.equal(files(), before);

    const facts = await get(server, "/facts", "result=halo&result=live&result=broken&result=no");
    types.check(["serverRoutes", "/facts", "answer"], facts);
    assert.equal(Math.floor(Number(facts[0]?.started_us) / 1e6), Date.parse(halo.started) / 1000);
    assert.equal(facts[3], null);

    shell("tprof finish listed/killed");
    assert.equal((await get(server, "/facts", "result=killed"))[0]?.state, "died");
}

/** @param {Visit} visit */
async function testLinks(visit) {
    const { page } = visit;
    await visit.load("", "results");
    await page.getByRole("link", { name: "fast & new" }).click();
    await visit.shows("overview");
    assert.equal(await visit.text("[data-fact=elapsed_s]"), "80.0 ms");
    await page.getByRole("link", { name: "All results" }).click();
    await page.getByRole("link", { name: "caf\\xe9" }).click();
    await visit.shows("overview");
    assert.equal(await visit.text("[data-fact=elapsed_s]"), "100 ms");
}

/** @param {Visit} visit */
async function testOrderOfComparison(visit) {
    const { page } = visit;
    await visit.load("", "results");
    await page.getByRole("searchbox").fill("sleep");
    assert.equal(await page.locator("tbody tr:visible").count(), 2);
    await page.getByLabel("Choose after").check();
    await page.getByLabel("Choose before").check();
    await page.getByRole("button", { name: "Compare two" }).click();
    await visit.shows("compare");
    assertFigures(
        [await visit.text('[data-fact="before.elapsed_s"]')],
        [report("info first").elapsed_s],
    );
    assert.match(page.url(), /result=before&against=after/);
}

/** @param {Server} server */
async function testRereading(server) {
    const query = `${server.url.search}&result=changing`;
    /** @type {(string | null)[]} */
    const fingerprints = [];
    const seen = async () => {
        const page = partsOf((await answerTo(server, `/${query}`)).text);
        const { data } = /** @type {ReportJson<"info">} */ (page.get("0/info"));
        fingerprints.push(/** @type {RunIndex} */ (page.get("index")).runs[0].fingerprint);
        const [facts] = await get(server, "/facts", "result=changing");
        return [facts?.state, /** @type {{complete?: boolean}} */ (data).complete, data.elapsed_s];
    };
    const detail = () =>
        statusOf(server, `/profile${query}&fingerprint=${fingerprints.at(-1)}&from=0&to=1`);

    shell(`cp -r results/slow listed/changing
        mv listed/changing/traces/1.evt late.evt`);
    assert.deepEqual((await seen()).slice(0, 2), ["damaged", false]);
    shell("cp late.evt listed/changing/traces/1.evt");
    assert.deepEqual(await seen(), ["finished", true, 0.1]);

    /* This leaves each file's size, number and time of modification as they were. */
    shell(`cd listed/changing
        for file in $(find . -type f); do
            touch -r $file ../../time
            cat "../fast & new/$file" >$file
            touch -r ../../time $file
        done`);
    assert.equal(await detail(), 422);
    /* It stays so when the server has read the result anew for another page. */
    await answerTo(server, `/${query}`);
    assert.equal(await detail(), 422);
    assert.deepEqual(await seen(), ["finished", true, 0.08]);
    assert.equal(await detail(), 200);

    shell("truncate -s 20 listed/changing/traces/0.evt");
    assert.deepEqual((await seen()).slice(0, 2), ["damaged", false]);
}

/**
 * @param {Browser} browser
 * @param {DeclaredTypes} types
 */
export async function testList(browser, types) {
    makeResults();
    const live = spawn("tracerun", ["-q", "-o", "listed/live", "cat"]);
    live.stdin.write("started\n");
    await once(live.stdout, "data");

    const use = async (/** @type {Server} */ server) => {
        const visit = await Visit.start(browser, server.url.href);
        await test("the list tells the states of results apart, and changes none", () =>
            testStates(visit, server, types));
        await test("the list leads to each report, whatever its name", () => testLinks(visit));
        await test("of two results, the one that started first is Before", () =>
            testOrderOfComparison(visit));
        await test("a result is read afresh when a file in it changes", () =>
            testRereading(server));
        await visit.end();
    };
    await withServer(SANITIZED, [], use, { folder: "listed" }).finally(() => live.stdin.end());
}
