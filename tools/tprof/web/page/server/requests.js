/* The addresses of the page's own server, and requests to it. */
import { unpack } from "tprof/unpack.js";

/** @import { ServerPosts, ServerRoutes } from "tprof/types/server.js" */
/** @typedef {Record<string, string | string[]>} Query a name is repeated for each of its values */

/**
 * An address on the page's own server, with the token if there is one.
 * @param {string} path
 * @param {Query} query
 */
function serverAddress(path, query) {
    const token = new URLSearchParams(location.search).getAll("token");
    const pairs = Object.entries({ token, ...query }).flatMap(([name, values]) =>
        [values].flat().map((value) => [name, value]),
    );
    return `${location.origin}${path}?${new URLSearchParams(pairs)}`;
}

/**
 * The address of the server's page of one result, or of two that are compared. Without a result it
 * is the address of the server's own page, which shows the list of results unless `view` is given.
 * @param {{result?: string, against?: string}
 *     | {view: "run"}
 *     | {view: "scale", of: string[], weak?: string[], phase?: string[]}} query
 */
export function pageAddress(query = {}) {
    return serverAddress("/", query);
}

/**
 * @param {string} address
 * @param {RequestInit} options
 */
async function answerOf(address, options) {
    const gone = () => {
        throw new Error("The server does not answer. tprof serve or its tunnel may have ended.");
    };
    const response = await fetch(address, options).catch(gone);
    const text = await response.text().catch(gone);
    if (!response.ok) throw new Error(text.trim());
    return unpack(text);
}

/**
 * Returns the server's answer. The message of an error is a sentence for the user.
 * @param {string} path
 * @param {Query} query
 */
export function ask(path, query) {
    return answerOf(serverAddress(path, query), {});
}

/**
 * The same for the routes of the server's own page.
 * @template {keyof ServerRoutes} Path
 * @param {Path} path
 * @param {ServerRoutes[Path]["query"]} query
 */
export function get(path, query) {
    return /** @type {Promise<ServerRoutes[Path]["answer"]>} */ (ask(path, query));
}

/**
 * @template {keyof ServerPosts} Path
 * @param {Path} path
 * @param {ServerPosts[Path]["body"]} body
 */
export function post(path, body) {
    const answer = answerOf(serverAddress(path, {}), {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
        /* Under the page's own policy, no-referrer, a browser may send the origin as "null". */
        referrerPolicy: "same-origin",
    });
    return /** @type {Promise<ServerPosts[Path]["answer"]>} */ (answer);
}
