/* The timeline where it has to be told more than its rows show: by the calls that a page keeps
 * beside them, or by the server. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { unpack } from "./parts.js";
import { deadResult, deviceResult, stoppedResult, summedResult } from "./results.js";
import { withServer } from "./serving.js";
import { assertFigures, pluck, report, shell, writePage } from "./support.js";
import { coloured, RULER, selection, tipAt } from "./timeline.js";

/** @import { Browser } from "playwright-core" */
/** @import { TimelineJson } from "tprof/timeline/model.js" */
/** @typedef {{from: number, to: number, location: number}} Call */

/**
 * A function's calls in order, as otf2-print lists them. It must not call itself.
 * @param {string} result
 * @param {string} name
 * @param {string} options of otf2-print
 * @returns {Call[]}
 */
function printedCalls(result, name, options = "") {
    const clock = shell(`otf2-print -G ${result}/traces.otf2 | grep ^CLOCK_PROPERTIES`);
    const [rate, offset] = (clock.match(/\d+/g) ?? []).map(Number);
    const lines = shell(
        `otf2-print ${options} ${result}/traces.otf2 | grep -E '^(ENTER|LEAVE).*${name}'`,
    );
    /** @type {Call[]} */
    const calls = [];

    for (const line of lines.trim().split("\n")) {
        const [kind, location, ticks] = line.split(/ +/);
        const time = (Number(ticks) - offset) / rate;
        const open = calls.findLast((call) => call.location === Number(location));
        if (kind === "ENTER") calls.push({ from: time, to: time, location: Number(location) });
        else if (open) open.to = time;
    }
    return calls.sort((a, b) => a.from - b.from || a.location - b.location);
}

/**
 * Presses Enter in the search box, which must then select this call.
 * @param {Visit} visit
 * @param {Call} call
 */
async function findNext(visit, { from, to, location }) {
    const before = String(await selection(visit));
    await visit.page.press("input[type=search]", "Enter");
    await visit.page.waitForURL((url) => {
        const select = new URLSearchParams(url.hash.split("?")[1]).get("select");
        return select !== null && select !== before;
    });
    const found = await selection(visit);
    [from, to, location].forEach((value, i) =>
        assert.ok(Math.abs(found[i] - value) < 1e-10, `${found} for ${[from, to, location]}`),
    );
}

/**
 * The selection's profile must be that of tprof summary.
 * @param {Visit} visit
 * @param {string} operands of tprof summary
 */
async function assertProfile(visit, operands) {
    assert.doesNotMatch(await visit.text("[data-card=selection] .hint"), /Estimated/);
    const { functions } = report(`summary ${operands}`);
    const shown = await visit.column("selection", "share");
    for (const key of ["exclusive_s", "share"])
        assertFigures(
            await visit.column("selection", key),
            pluck(functions, key).slice(0, shown.length),
        );
}

/**
 * The texts that the timeline writes once a key is pressed.
 * @param {Visit} visit
 * @param {string} key
 */
async function writtenAfter(visit, key) {
    const written = await visit.page.evaluateHandle(() => {
        /** @type {string[]} */
        const texts = [];
        CanvasRenderingContext2D.prototype.fillText = (/** @type {string} */ text) =>
            void texts.push(text);
        return texts;
    });
    await visit.page.press(".timeline", key);
    await visit.settle();
    return written.jsonValue();
}

/** @param {Browser} browser */
async function testDevice(browser) {
    const visit = await Visit.start(browser, writePage("device", deviceResult(), "tprof"));
    const { elapsed_s: length } = report("info device");
    const [from, to] = [0.1, 0.999].map((part) => (part * length).toFixed(6));

    await visit.load(`timeline?select=${from},${to}`);
    await assertProfile(visit, `--from ${from} --to ${to} device`);
    await visit.end();
}

/** @param {Browser} browser */
async function testRare(browser) {
    shell("TPROF_THROTTLE=off TPROF_DIR=methods.result ./methods");
    const calls = printedCalls("methods.result", "seldom");
    const visit = await Visit.start(browser, writePage("methods", "methods.result"));

    await visit.load("timeline?open=none&find=SELDOM");
    assert.equal(calls.length, 3);
    assert.match(await visit.text("[data-status]"), /Reduced.*drawn over the steps\.$/);
    for (const call of [...calls, calls[0]]) await findNext(visit, call);
    assert.equal(
        await visit.text("[data-search]"),
        "There is no later call, so this is the first.",
    );
    assert.match(
        await tipAt(visit, 0.5, RULER + 9),
        /^Pair::seldomOn.*Took\d.*In full.*long_name::Pair<int>::seldom\(int\)$/,
    );
    assert.ok((await writtenAfter(visit, "+")).includes("Pair::seldom"));

    await visit.load(`timeline?find=seldom&from=${calls[0].to}&to=${calls[1].from}`);
    await findNext(visit, calls[1]);

    await visit.load(`timeline?find=compute&from=${calls[1].from}&to=${calls[2].from}`);
    await visit.page.press("input[type=search]", "Enter");
    assert.match(
        await visit.text("[data-search] p"),
        /first call again\. Of these 240,000 calls, this file can find the first 1,024 /,
    );
    await visit.end();
}

/** @param {Browser} browser */
async function testDead(browser) {
    const visit = await Visit.start(browser, writePage("dead", deadResult()));

    await visit.load("timeline?open=none");
    assert.match(await visit.text(".legend"), /Died here/);
    assert.ok((await coloured(visit, "died", [0, 1], [RULER + 2, 4])) > 0);
    assert.match(await tipAt(visit, 0.97, RULER + 9), /^give_up.*Tookat least.*process died at/);
    await visit.load("timeline?open=all&height=20");
    assert.match(await tipAt(visit, 0.97, RULER + 29), /^main.*Unfinished/);
    assert.ok((await writtenAfter(visit, "0")).includes(".application (unfinished)"));
    await visit.end();
}

/** @param {Browser} browser */
async function testCutShort(browser) {
    shell(`TPROF_DIR=cut ./methods
        truncate -s $(($(stat -c %s cut/traces/0.evt) / 2)) cut/traces/0.evt`);
    for (const { result, mark, event } of [
        { result: stoppedResult(), mark: /Recording stopped/, event: /recording stopped at/ },
        { result: "cut", mark: /File ends/, event: /its damaged file ends at/ },
    ]) {
        const visit = await Visit.start(browser, writePage(result, result));

        await visit.load("timeline?open=none");
        assert.match(await visit.text(".legend"), mark);
        assert.match(await tipAt(visit, 0.97, RULER + 9), event);
        await visit.end();
    }
}

/** @param {Browser} browser */
async function testLive(browser) {
    const program = spawn("./methods", ["wait"], {
        env: { ...process.env, TPROF_DIR: "live" },
        stdio: ["pipe", "pipe", "ignore"],
    });
    const ended = once(program, "exit");
    await once(program.stdout, "data");
    try {
        const visit = await Visit.start(browser, writePage("live", "live", "tprof"));
        await visit.load("timeline?open=all&height=20");
        assert.match(await visit.text(".legend"), /Still running/);
        assert.match(await tipAt(visit, 0.97, RULER + 49), /^Pair::listen.*still running at/);
        await visit.end();
    } finally {
        program.stdin.end();
        await ended;
    }
}

/** @param {Browser} browser */
async function testNarrowed(browser) {
    const address = writePage("narrowed", "--from 0.02 --to 0.03 results/slow");
    const visit = await Visit.start(browser, address);

    await visit.load("timeline?open=all&height=20&show=none");
    assert.match(await tipAt(visit, 0.5, RULER + 9), /^main.*From0 ms.*Took100 ms/);
    assert.match(await tipAt(visit, 0.5, RULER + 79), /^MPI_Recv.*From10.0 ms.*Took35.0 ms/);
    await visit.end();
}

/**
 * @param {Visit} visit
 * @param {URL} url
 */
async function testServed(visit, url) {
    const { page } = visit;
    const load = (/** @type {string} */ result, /** @type {string} */ settings) => {
        visit.address = `${url.href}&result=${result}`;
        return visit.load(`timeline?${settings}`);
    };
    const everyCall = () => page.waitForSelector("[data-status]:has-text('Every call is shown')");

    await test("a span gets its exact profile, and none is shown while that loads", async () => {
        await load("long", "select=0.1,0.3&open=all&height=20&show=none");
        assert.match(await visit.text("[data-status]"), /Reduced/);
        await assertProfile(visit, "--from 0.1 --to 0.3 results/long");

        const asked = new Promise((held) => page.route("**/profile?*", held, { times: 1 }));
        await page.press(".timeline", "S");
        const route = await asked;
        assert.match(await visit.text(".selection"), /^Loading the profile…Zoom to itClear$/);
        await route.continue();
        await assertProfile(visit, "results/long");
    });

    await test("zooming in fetches every call, and a long one keeps its true times", async () => {
        for (let i = 0; i < 8; i++) await page.press(".timeline", "+");
        await everyCall();
        const [, from, took] =
            (await tipAt(visit, 0.5, RULER + 9)).match(/^main.*From(.*)Took(.*)$/) ?? [];
        assertFigures([from, took], [0, report("info results/long").elapsed_s]);
    });

    await test("the server's search goes through every call, from what is in view", async () => {
        const calls = printedCalls("results/long", "MPI_Isend", "--time 500000000 500200000");
        await load("long", "find=isend&from=0.5&to=0.6");
        for (const call of calls.slice(0, 4)) await findNext(visit, call);
        await everyCall();
        assert.equal(await visit.text("[data-search]"), "");
    });

    await test("one row's span gets its exact profile too", async () => {
        await load("long", "select=0.1,0.3,2");
        await assertProfile(visit, "--ranks 2 --from 0.1 --to 0.3 results/long");
    });

    await test("a few of 512 rows get every call, without a zoom in time", async () => {
        await load("ranks512", "row=300&height=40");
        await everyCall();
        assert.match(await tipAt(visit, -0.05, RULER + 9), /^Rank 300,/);
        await page.mouse.wheel(0, 4000);
        await visit.addressHas("row=400");
        await everyCall();
    });

    await test("a span in a gap gets the totals of its slices, and a window its calls", async () => {
        const { windows } = report("info results/summed");
        const [from, to] = [windows[1].to_s, windows[2].from_s];
        await load("summed", `select=${from},${(from + to) / 2}`);
        assert.match(await visit.text("[data-card=selection] .hint"), /Rounded: /);

        const query = `&result=summed&from=${windows[1].from_s}&to=${to}&first=0&last=1`;
        const answer = await (await fetch(`${url.origin}/timeline${url.search}${query}`)).text();
        const { rows } = /** @type {TimelineJson} */ (unpack(answer));
        const [first] = rows[0].stretches ?? [];
        assert.ok(first.slice === null && first.segments.length > 0);

        await load("summed", `from=${windows[1].from_s}&to=${from}&open=all&height=20&show=none`);
        assert.match(await tipAt(visit, 0.5, RULER + 29), /^main.* or earlierTookat least/);
        await load("long", "find=isend");
    });
}

/** @param {Visit} visit of a reduced timeline with a search, whose server has ended */
async function testStopped({ page, faults }) {
    const notice = (/** @type {string} */ text) =>
        page.waitForSelector(`[role=note]:has-text("${text}"):has-text("server does not answer")`);

    for (const key of "++++s") await page.press(".timeline", key);
    await notice("No detail could be loaded.");
    await notice("The exact profile could not be loaded.");
    assert.match((await page.textContent("[data-card=selection] .hint")) ?? "", /Estimated/);
    await page.press("input[type=search]", "Enter");
    await notice("The search failed.");
    for (const fault of faults.splice(0)) assert.match(fault, /ERR_CONNECTION_REFUSED/);
}

/** @param {Browser} browser */
async function testServer(browser) {
    /** @type {Visit[]} */
    const visits = [];

    summedResult();
    shell(`"$BUILD/bench/reading/generate" results/ranks512 512 700000`);
    await withServer("tprof", [], async ({ url }) => {
        visits.push(await Visit.start(browser, url.href));
        await testServed(visits[0], url);
    });
    shell("rm -r results/ranks512");
    await test("a server that has stopped gives plain notices", () => testStopped(visits[0]));
    await visits[0].end();
}

/**
 * @param {Browser} browser
 * @param {string[]} features
 */
export async function testDetails(browser, features) {
    shell(`tracecxx -O1 -g "$SRC/test/web/programs/methods.cpp" -o methods`);
    await test("a reduced file finds a rare method's calls, and says what it cannot find", () =>
        testRare(browser));
    await test("a dead run has its open calls and its death marked", () => testDead(browser));
    await test("a row says where its recording stopped or its file is cut", () =>
        testCutShort(browser));
    await test("a live run has its open calls marked", () => testLive(browser));
    await test("a call that a view cuts has its true times", () => testNarrowed(browser));
    if (features.includes("gpu"))
        await test("a span with device time has the shares of tprof summary", () =>
            testDevice(browser));
    if (features.includes("serve")) await testServer(browser);
}
