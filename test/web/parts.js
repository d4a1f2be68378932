/* Reads and changes the parts of a page: the pieces of JSON that are embedded in it. */
import { deflateSync, inflateSync } from "node:zlib";

const PART = /<script type="text\/plain" data-part="([^"]+)">([^<]*)<\/script>/g;

/**
 * @param {string} packed
 * @returns {unknown}
 */
export function unpack(packed) {
    return JSON.parse(inflateSync(Buffer.from(packed, "base64")).toString());
}

/** @param {string} html */
export function partsOf(html) {
    return new Map([...html.matchAll(PART)].map(([, name, packed]) => [name, unpack(packed)]));
}

/**
 * Returns the page with one of its parts replaced.
 * @param {string} html
 * @param {string} name
 * @param {unknown} json null leaves the part out
 */
export function withPart(html, name, json) {
    const replacement = deflateSync(JSON.stringify(json)).toString("base64");
    return html.replace(PART, (element, each, packed) => {
        if (each !== name) return element;
        return json === null ? "" : element.replace(packed, replacement);
    });
}
