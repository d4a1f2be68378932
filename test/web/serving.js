/* Starts tprof serve for a test, and makes requests to it. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout } from "node:timers/promises";
import { unpack } from "./parts.js";

/** @import { ChildProcess } from "node:child_process" */
/** @import { ServerRoutes } from "tprof/types/server.js" */

/**
 * @typedef {object} Server
 * @property {URL} url
 * @property {string} said what it printed when it started
 * @property {ChildProcess} child
 */

/** A loaded machine is slow; a test that passes never waits this long. */
const TIMEOUT_MS = 60000;

/**
 * Runs `use` beside a server, which must then end cleanly, unless `use` has killed it.
 * @param {string} tprof
 * @param {string[]} options
 * @param {(server: Server) => Promise<void>} use
 * @param {{folder?: string, variables?: Record<string, string>}} where
 */
export async function withServer(tprof, options, use, { folder = "results", variables = {} } = {}) {
    const child = spawn(tprof, ["serve", ...options, folder], {
        stdio: ["pipe", "pipe", "inherit"],
        env: { ...process.env, ...variables },
    });
    const ended = once(child, "exit");
    let wasKilled;
    try {
        const said = String((await Promise.race([once(child.stdout, "data"), ended]))[0]);
        await use({ url: new URL(said.match(/http:\S+/)?.[0] ?? ""), said, child });
    } finally {
        wasKilled = child.killed;
        child.kill("SIGINT");
    }
    assert.deepEqual(await ended, wasKilled ? [null, "SIGKILL"] : [0, null]);
}

/**
 * @param {Server} server
 * @param {string} path sent as it is
 * @param {import("node:http").RequestOptions} options
 * @param {string} [body]
 * @returns {Promise<{status: number | undefined, text: string}>}
 */
export async function answerTo({ url }, path, options = {}, body = undefined) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const asked = request({
        host: url.hostname,
        port: url.port,
        path,
        agent: false,
        signal,
        ...options,
    });
    const [response] = await once(asked.end(body), "response");
    return { status: response.statusCode, text: (await response.toArray()).join("") };
}

/** @param {Parameters<typeof answerTo>} asked */
export async function statusOf(...asked) {
    return (await answerTo(...asked)).status;
}

/**
 * Asks a route of the server's own page, which must answer.
 * @template {keyof ServerRoutes} Path
 * @param {Server} server
 * @param {Path} path
 * @param {string} query
 */
export async function get(server, path, query = "") {
    const { status, text } = await answerTo(server, `${path}${server.url.search}&${query}`);
    assert.equal(status, 200, text);
    return /** @type {ServerRoutes[Path]["answer"]} */ (unpack(text));
}

/**
 * Waits until `look` gives something, and returns that.
 * @template T
 * @param {() => T | Promise<T>} look
 */
export async function until(look) {
    for (const end = Date.now() + TIMEOUT_MS; Date.now() < end; await setTimeout(20)) {
        const found = await look();
        if (found) return found;
    }
    assert.fail(`waited in vain for ${look}`);
}
