/* The page's data: the parts that content.c embeds, and what a server adds to them. */
import { Report } from "tprof/report.js";

/**
 * @typedef {object} RunIndex
 * @property {string} result
 * @property {{ranks: string | null, from: number, to: number, phase: string | null}} view
 * @property {string[]} empty the commands that have nothing to show
 */

/** @typedef {{version: string, served: boolean, has_source: boolean, runs: RunIndex[]}} Index */

/** @type {Map<string, Promise<any>>} */
const unpacked = new Map();

/** @param {string} packed */
function unpack(packed) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).json();
}

/**
 * @param {string} name
 * @returns {Promise<any>} null if the page has no such part
 */
export function part(name) {
    const packed = () => document.querySelector(`script[data-part="${name}"]`)?.textContent;
    const known =
        unpacked.get(name) ?? Promise.resolve(packed()).then((t) => (t ? unpack(t) : null));
    unpacked.set(name, known);
    return known;
}

/**
 * An address on the page's own server, with the token if there is one.
 * @param {string} path
 * @param {Record<string, string>} query
 */
export function serverAddress(path, query) {
    const token = new URLSearchParams(location.search).get("token");
    const search = new URLSearchParams({ ...(token === null ? {} : { token }), ...query });
    return `${location.origin}${path}?${search}`;
}

/** One of the page's one or two runs. */
export class Run {
    /**
     * @param {Index} index
     * @param {number} number
     */
    constructor(index, number) {
        this.index = index;
        this.number = number;
        this.about = index.runs[number];
        /** @type {Map<string, string>} the kind of each function that is not the program's own */
        this.kinds = new Map();
        /** @type {string[]} notes that the frame shows above every view */
        this.warnings = [];
    }

    /** @param {string} name */
    part(name) {
        return part(`${this.number}/${name}`);
    }

    /** @param {string} command */
    async report(command) {
        return new Report(command, await this.part(command));
    }

    /** @param {string} name */
    kindOf(name) {
        return this.kinds.get(name) ?? "user";
    }

    /**
     * Asks the server about this run.
     * @param {string} path
     * @param {Record<string, string>} query
     */
    async fetch(path, query) {
        const key = this.number === 0 ? "result" : "against";
        const result = new URLSearchParams(location.search).get(key) ?? "";
        const response = await fetch(serverAddress(path, { result, ...query }));
        const text = await response.text();
        if (!response.ok) throw new Error(text.trim());
        return unpack(text);
    }
}
