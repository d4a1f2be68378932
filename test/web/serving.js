/* Starts tprof serve for a test. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

/** @typedef {{url: URL, said: string}} Server `said` is what it printed when it started */

/**
 * Runs `use` beside a server, which must then end cleanly.
 * @param {string} tprof
 * @param {string[]} options
 * @param {(server: Server) => Promise<void>} use
 */
export async function withServer(tprof, options, use) {
    const child = spawn(tprof, ["serve", ...options, "results"], {
        stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(child, "exit");
    try {
        const said = String((await Promise.race([once(child.stdout, "data"), ended]))[0]);
        await use({ url: new URL(said.match(/http:\S+/)?.[0] ?? ""), said });
    } finally {
        child.kill("SIGINT");
    }
    assert.deepEqual(await ended, [0, null]);
}
