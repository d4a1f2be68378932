/* Loads the page's data: the parts that content.c embeds in it, and the answers of its server.
 * A part is JSON that is deflated and in Base64. Its type is declared in types/. */
import { Report } from "tprof/report.js";
import { ask } from "tprof/server/requests.js";
import { unpack } from "tprof/unpack.js";

/** @import { Routes, RunIndex, RunParts } from "tprof/types/parts.js" */
/** @import { Command, ReportJson } from "tprof/types/report.js" */
/** @import { ListIndex } from "tprof/types/server.js" */

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/**
 * Unpacks a part when it is first needed. A missing part is an error.
 * @param {string} name
 */
async function loadPart(name) {
    if (!unpacked.has(name)) {
        const packed = document.querySelector(`script[data-part="${name}"]`)?.textContent;
        const damaged = () => {
            throw new Error(`The report is cut off or damaged: its part "${name}" cannot be read.`);
        };
        unpacked.set(
            name,
            Promise.resolve(packed ?? "")
                .then(unpack)
                .catch(damaged),
        );
    }
    return unpacked.get(name);
}

export function loadIndex() {
    return /** @type {Promise<RunIndex | ListIndex>} */ (loadPart("index"));
}

/** One of the page's one or two runs. */
export class Run {
    /**
     * @param {RunIndex} index
     * @param {number} number
     */
    constructor(index, number) {
        this.index = index;
        this.number = number;
        this.entry = index.runs[number];
        /** @type {Map<string, string>} the kind of each function that is not the program's own */
        this.kinds = new Map();
        /** @type {Set<string>} the functions that were no longer recorded from some time on */
        this.throttled = new Set();
        /** @type {string[]} the notes that are shown as banners above every view */
        this.warnings = [];
    }

    /**
     * @template {keyof RunParts} Name
     * @param {Name} name
     */
    part(name) {
        return /** @type {Promise<Required<RunParts>[Name]>} */ (
            loadPart(`${this.number}/${name}`)
        );
    }

    /**
     * @template {Command} C
     * @param {C} command
     */
    async report(command) {
        const json = await loadPart(`${this.number}/${command}`);
        return new Report(command, /** @type {ReportJson<C>} */ (json));
    }

    /**
     * Whether a command has nothing to show for this run.
     * @param {Command} command
     */
    isEmpty(command) {
        return this.entry.empty.includes(command);
    }

    /** @param {string} name of a function */
    kindOf(name) {
        return this.kinds.get(name) ?? "user";
    }

    /**
     * Asks the server about this run.
     * @template {keyof Routes} Path
     * @param {Path} path
     * @param {Routes[Path]["query"]} query
     */
    async fetch(path, query) {
        const key = this.number === 0 ? "result" : "against";
        const result = new URLSearchParams(location.search).get(key) ?? "";
        const answer = await ask(path, {
            result,
            fingerprint: this.entry.fingerprint ?? [],
            ...query,
        });
        return /** @type {Routes[Path]["answer"]} */ (answer);
    }
}
