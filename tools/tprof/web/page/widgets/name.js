/* Shows a name in what room there is. Its namespaces, parameters or folders give way first. */
import { h } from "tprof/dom.js";
import { namePieces, shortName } from "tprof/names.js";

/** @import { Child } from "tprof/dom.js" */

/**
 * @param {string} name of a function or a file
 * @param {{before?: Child, mark?: string | false}} around `mark` is a word such as "sampled"
 */
export function nameElement(name, { before, mark } = {}) {
    const pieces = namePieces(name).map(({ text, isMinor }, i) =>
        h(
            "span",
            { class: isMinor && (i === 0 && text.length > 3 ? "minor leading" : "minor") },
            text,
        ),
    );
    const tag = mark && h("small", { class: "mark" }, ` ${mark}`);
    return h("span", { class: "name", title: name }, before, pieces, tag);
}

/**
 * Shortens the C++ names in a sentence. Each has its whole name as a tip.
 * @param {string} text
 * @param {string[]} names of the functions that it may speak of, with or without their parameters
 * @returns {Child[]}
 */
export function withShortNames(text, names) {
    const found = names
        .flatMap((name) => (name.includes("::") ? [name, name.split("(")[0]] : []))
        .filter((name) => name.includes("::") && text.includes(name))
        .sort((a, b) => b.length - a.length);
    const [longest] = found;
    if (longest === undefined) return [text];
    return text
        .split(longest)
        .flatMap((piece, i) => [
            i > 0 && h("span", { title: longest }, shortName(longest)),
            ...withShortNames(piece, [...new Set(found)]),
        ]);
}
