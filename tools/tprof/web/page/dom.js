/* Makes elements. Strings always become text nodes, so a name from a trace is never markup. */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes those that are null, undefined or false are left out
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== null && value !== undefined && value !== false) {
            element.setAttribute(name, value === true ? "" : String(value));
        }
    }
    fill(element, ...children);
    return element;
}

/**
 * Replaces the children of an element. Empty ones, such as null and false, are left out.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat()) {
        if (child) element.append(child);
    }
}

/**
 * @param {Child | Child[]} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
    const element = h("button", { type: "button", ...attributes }, label);
    element.addEventListener("click", action);
    return element;
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => void} changed
 */
export function searchBox(label, value, changed) {
    const box = h("input", { type: "search", placeholder: label, "aria-label": label, value });
    box.addEventListener("input", () => changed(box.value));
    return box;
}

/**
 * @param {string} name
 * @param {string} query what was typed into a search box
 */
export function matches(name, query) {
    return name.toLowerCase().includes(query.trim().toLowerCase());
}

/**
 * Makes a group of buttons, of which exactly one is pressed.
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} current
 * @param {(value: string) => void} chosen
 */
export function choice(label, options, current, chosen) {
    const buttons = options.map(([value, text]) => {
        const press = () => {
            for (const each of buttons) each.setAttribute("aria-pressed", String(each === own));
            chosen(value);
        };
        const own = button(text, press, { "aria-pressed": String(value === current) });
        return own;
    });
    return h("div", { class: "choice", role: "group", "aria-label": label }, buttons);
}

/**
 * Makes the head of a table whose columns do not sort.
 * @param {string[]} titles
 * @param {number[]} textColumns the numbers of the columns that hold text, and so align left
 */
export function tableHead(titles, textColumns = []) {
    const cells = titles.map((title, i) =>
        h("th", { scope: "col", class: textColumns.includes(i) && "text" }, title),
    );
    return h("thead", {}, h("tr", {}, cells));
}
