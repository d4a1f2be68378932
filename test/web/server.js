/* tprof serve. Every request goes to a server that is started here. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { DeclaredTypes } from "./compiler.js";
import { partsOf, unpack } from "./parts.js";
import { testList } from "./server_list.js";
import { testRuns } from "./server_runs.js";
import { testScaling } from "./server_scaling.js";
import { statusOf, withServer } from "./serving.js";
import { failure, SANITIZED, shell } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { Server } from "./serving.js" */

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
        for (const path of ["/", "/timeline", "/profile", "/facts"]) {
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

/**
 * @param {Server} server
 * @param {DeclaredTypes} types
 */
async function testAnswerTypes({ url }, types) {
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
    const types = new DeclaredTypes();
    shell(`"$BUILD/test/web/schedule" outside 40
        ln -s ../outside results/link
        echo private >results/notes.txt
        mkdir results/broken
        echo x >results/broken/traces.otf2
        printf 'two wörds\\r\\n' >passphrase`);
    await withServer(SANITIZED, [], testRefusals);
    await test("the list and every route answer with their declared types", () =>
        withServer("tprof", [], (server) => testAnswerTypes(server, types)));
    await test("a server that cannot print its address ends", () =>
        assert.match(failure("timeout 20 tprof serve results >/dev/full", 1), /No space left/));
    await test("a passphrase takes the token's place", () =>
        withServer(SANITIZED, ["--passphrase-file", "passphrase"], (server) =>
            testPassphrase(browser, server),
        ));
    await testList(browser, types);
    await testScaling(browser, types);
    await testRuns(browser, types);
}
