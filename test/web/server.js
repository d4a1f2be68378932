/* tprof serve. Every request goes to a server that is started here. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { DeclaredTypes } from "./compiler.js";
import { partsOf, unpack } from "./parts.js";
import { summedResult } from "./results.js";
import { withServer } from "./serving.js";
import { assertFigures, failure, pluck, report, SANITIZED, shell } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { Server } from "./serving.js" */

/**
 * @param {Server} server
 * @param {string} path sent as it is
 * @param {import("node:http").RequestOptions} options
 * @returns {Promise<number | undefined>}
 */
async function statusOf({ url }, path, options = {}) {
    const asked = request({ host: url.hostname, port: url.port, path, agent: false, ...options });
    const [response] = await once(asked.end(), "response");
    await once(response.resume(), "end");
    return response.statusCode;
}

/** @param {Server} server */
async function testRefusals(server) {
    const { port, search } = server.url;
    const detail = "&result=slow&from=0&to=1&first=0&last=1";

    await test("the server listens on 127.0.0.1 alone, and prints the ssh line", () => {
        const hex = Number(port).toString(16).toUpperCase().padStart(4, "0");
        const listening = new RegExp(`\\w+(?=:${hex} 0+:0000 0A)`, "g");
        assert.deepEqual(readFileSync("/proc/net/tcp", "utf8").match(listening), ["0100007F"]);
        assert.ok(server.said.includes(`ssh -N -L ${port}:127.0.0.1:${port} `));
        assert.match(failure(`timeout 20 tprof serve --port ${port}`, 1), /already in use.*\n$/);
    });

    await test("every request needs the token", async () => {
        for (const path of ["/", "/timeline", "/profile"]) {
            assert.equal(await statusOf(server, path + search + detail), 200);
            for (const wrong of ["?", "?token=", search.slice(0, -1), `${search}0`]) {
                assert.equal(await statusOf(server, path + wrong + detail), 403);
            }
        }
    });

    await test("it answers only as loopback, and only to GET", async () => {
        assert.equal(
            await statusOf(server, `/${search}`, { headers: { host: "localhost:9000" } }),
            200,
        );
        assert.equal(
            await statusOf(server, `/${search}`, { headers: { host: `example.test:${port}` } }),
            403,
        );
        assert.equal(await statusOf(server, `/${search}`, { method: "DELETE" }), 405);
    });

    await test("it serves nothing outside the results", async () => {
        for (const name of [
            "../outside",
            "..%2Foutside",
            `${process.cwd()}/outside`,
            "..",
            "link",
            "notes.txt",
            "",
        ]) {
            assert.equal(await statusOf(server, `/${search}&result=${name}`), 404, name);
            assert.equal(
                await statusOf(server, `/${search}&result=slow&against=${name}`),
                404,
                name,
            );
        }
        for (const path of ["/notes.txt", "/slow/traces.otf2", "/../outside/traces.otf2"]) {
            assert.equal(await statusOf(server, path + search), 404, path);
        }
    });

    await test("bad numbers and a damaged result get a refusal", async () => {
        for (const numbers of [
            "",
            "from=1&to=0",
            "from=nan&to=1",
            "from=-1&to=1",
            "from=0&to=1&first=2&last=1",
        ]) {
            assert.equal(
                await statusOf(server, `/timeline${search}&result=slow&${numbers}`),
                400,
                numbers,
            );
        }
        assert.equal(
            await statusOf(
                server,
                `/timeline${search}&result=slow&from=9&to=1e300&first=7&last=99`,
            ),
            200,
        );
        assert.equal(await statusOf(server, `/${search}&result=broken`), 422);
    });
}

/** @param {Server} server */
async function testRereading({ url }) {
    const events = async () => {
        const page = await (await fetch(`${url.href}&result=copied`)).text();
        const { data } = /** @type {any} */ (partsOf(page).get("0/info"));
        return [data.complete, data.events];
    };

    shell(`cp -r results/slow results/copied
        mv results/copied/traces/1.evt late.evt`);
    assert.equal((await events())[0], false);
    shell("mv late.evt results/copied/traces/1.evt");
    assert.deepEqual(await events(), [true, report("info results/slow").events]);
    shell("rm -r results/copied");
}

/** @param {Server} server */
async function testAnswerTypes({ url }) {
    const types = new DeclaredTypes();
    const detail = "&result=slow&from=0&to=1&first=0&last=1";
    const get = async (/** @type {string} */ path, query = "") =>
        (await fetch(url.origin + path + url.search + query)).text();

    types.check(["listIndex"], partsOf(await get("/")).get("index"));
    for (const { key: route } of types.keys(["routes"]))
        types.check(["routes", route, "answer"], unpack(await get(route, detail)));
}

/**
 * @param {Browser} browser
 * @param {Server} server
 */
async function testPages(browser, { url }) {
    const visit = await Visit.start(browser, url.href);
    const { page } = visit;

    await test("the list leads to a report and to a comparison", async () => {
        await visit.load("", "results");
        assert.deepEqual((await visit.names("results")).filter((name) => name !== "mixed").sort(), [
            "broken",
            "fast & new",
            "long",
            "slow",
            "summed",
        ]);
        await page.getByRole("link", { name: "fast & new" }).click();
        await visit.shows("overview");
        assert.equal(await visit.text("[data-fact=elapsed_s]"), "80.0 ms");
        await page.getByRole("link", { name: "All results" }).click();
        await page.getByLabel("Compare slow").check();
        await page.getByLabel("Compare fast").check();
        await page.getByRole("button", { name: "Compare two" }).click();
        await visit.shows("compare");
    });

    await test("zooming in fetches every call, and a span gets its exact profile", async () => {
        await page.goto(`${url.href}&result=long#timeline?select=0.1,0.3`);
        await visit.shows("timeline");
        assert.match(await visit.text("[data-status]"), /Reduced/);
        assert.doesNotMatch(await visit.text("[data-card=selection] .hint"), /Estimated/);
        const shown = await visit.column("selection", "exclusive_s");
        assertFigures(
            shown,
            pluck(
                report("summary --from 0.1 --to 0.3 results/long").functions,
                "exclusive_s",
            ).slice(0, shown.length),
        );
        for (let i = 0; i < 8; i++) await page.locator(".timeline").press("+");
        await page.waitForSelector("[data-status]:has-text('Every call is shown')");
    });

    await test("a span in a gap gets the totals of its slices, and a window its calls", async () => {
        const { windows } = report("info results/summed");
        const [from, to] = [windows[1].to_s, windows[2].from_s];
        await page.goto(`${url.href}&result=summed#timeline?select=${from},${(from + to) / 2}`);
        await visit.shows("timeline");
        assert.match(await visit.text("[data-card=selection] .hint"), /Rounded: /);

        const query = `&result=summed&from=${windows[1].from_s}&to=${to}&first=0&last=1`;
        const answer = await (await fetch(`${url.origin}/timeline${url.search}${query}`)).text();
        const { rows } = /** @type {any} */ (unpack(answer));
        assert.ok(rows[0].stretches[0].slice === null && rows[0].stretches[0].segments.length > 0);
    });
    await visit.end();
}

/**
 * @param {Browser} browser
 * @param {Server} server
 */
async function testPassphrase(browser, server) {
    assert.equal(server.url.search, "");
    assert.equal(await statusOf(server, "/"), 401);
    assert.equal(await statusOf(server, "/?token=", { auth: "me:two" }), 401);

    const httpCredentials = { username: "anyone", password: "two wörds" };
    const visit = await Visit.start(browser, server.url.href, { httpCredentials });
    await visit.load("", "results");
    await visit.end();
}

/** @param {Browser} browser */
export async function testServer(browser) {
    summedResult();
    shell(`"$BUILD/test/web/schedule" outside 40
        ln -s ../outside results/link
        echo private >results/notes.txt
        mkdir results/broken
        echo x >results/broken/traces.otf2
        printf 'two wörds\\r\\n' >passphrase`);
    await withServer(SANITIZED, [], testRefusals);
    await withServer("tprof", [], (server) => testPages(browser, server));
    await test("the list and every route answer with their declared types", () =>
        withServer("tprof", [], testAnswerTypes));
    await test("a result that lacked a file is read again for the next page", () =>
        withServer(SANITIZED, [], testRereading));
    await test("a server that cannot print its address ends", () =>
        assert.match(failure("timeout 20 tprof serve results >/dev/full", 1), /No space left/));
    await test("a passphrase takes the token's place", () =>
        withServer(SANITIZED, ["--passphrase-file", "passphrase"], (server) =>
            testPassphrase(browser, server),
        ));
}
