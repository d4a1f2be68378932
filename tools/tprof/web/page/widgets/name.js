/* Shows a name in what room there is. Its namespaces, parameters or folders give way first. */
import { h } from "tprof/dom.js";
import { namePieces } from "tprof/names.js";

/** @import { Child } from "tprof/dom.js" */

/**
 * @param {string} name of a function or a file
 * @param {{before?: Child, mark?: string | false}} around `mark` is a word such as "sampled"
 */
export function nameElement(name, { before, mark } = {}) {
    const pieces = namePieces(name).map(({ text, isMinor }) =>
        h("span", { class: isMinor && "minor" }, text),
    );
    const tag = mark && h("small", { class: "mark" }, ` ${mark}`);
    return h("span", { class: "name", title: name }, before, pieces, tag);
}
