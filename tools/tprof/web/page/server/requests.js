/* The addresses of the page's own server, and requests to it. */
import { unpack } from "tprof/unpack.js";

/**
 * An address on the page's own server, with the token if there is one.
 * @param {string} path
 * @param {Record<string, string>} query
 */
function serverAddress(path, query) {
    const token = new URLSearchParams(location.search).get("token");
    const search = new URLSearchParams({ ...(token === null ? {} : { token }), ...query });
    return `${location.origin}${path}?${search}`;
}

/**
 * The address of the server's page of one result, or of two that are compared. Without a result it
 * is the address of the list of results.
 * @param {{result?: string, against?: string}} query
 */
export function pageAddress(query = {}) {
    return serverAddress("/", query);
}

/**
 * Returns the server's answer. The message of an error is a sentence for the user.
 * @param {string} path
 * @param {Record<string, string>} query
 */
export async function ask(path, query) {
    const response = await fetch(serverAddress(path, query)).catch(() => {
        throw new Error("The server does not answer. tprof serve or its tunnel may have ended.");
    });
    const text = await response.text();
    if (!response.ok) throw new Error(text.trim());
    return unpack(text);
}
