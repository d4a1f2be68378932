/* Reads all that a view shows. These functions run in the page. */

/**
 * @typedef {object} Shown
 * @property {string} command whose report it says that it is from
 * @property {string} path to its value in that report's JSON, or "" if only its text has it
 * @property {string} text
 */

/** Shows every row of every table and tree. */
export function unfoldAll() {
    const folded = ".table-foot button:not([hidden]), .fold[aria-expanded=false]:enabled";
    for (let next; (next = document.querySelector(folded)) instanceof HTMLElement;) next.click();
}

/** Returns the values that name their source, and the rest of the text. */
export function readView() {
    const copy = /** @type {HTMLElement} */ (document.body.cloneNode(true));
    /** @type {Shown[]} */
    const values = [];

    for (const element of copy.querySelectorAll("script, style, .source td:not(.code)"))
        element.remove();
    for (const element of copy.querySelectorAll("[data-fact], [data-report] td[data-key]")) {
        const get = (/** @type {string} */ name) =>
            element.closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
        const hasKey = get("table") && !get("key")?.startsWith("#");
        const path = get("fact") ?? (hasKey ? `${get("table")}.${get("row")}.${get("key")}` : "");
        values.push({ command: String(get("report")), path, text: element.textContent ?? "" });
        element.remove();
    }
    const texts = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
    const rest = [];
    while (texts.nextNode()) rest.push(texts.currentNode.textContent);
    return { values, rest: rest.join("\n") };
}
