/* Keeps the current view and its settings in the address, as in #timeline?from=1&to=2. */

/** @import { ViewName } from "tprof/view_list.js" */

/** Browsers limit how often a page may change its address, and a zoom changes it at every frame. */
const WRITE_DELAY_MS = 120;

let view = "";
let settings = new URLSearchParams();
let timer = 0;

/** Reads the settings from the address, and returns the view's name. */
export function readAddress() {
    const [name, ...query] = location.hash.slice(1).split("?");
    clearTimeout(timer);
    view = name;
    settings = new URLSearchParams(query.join("?"));
    return view;
}

/** @param {string} key */
export function setting(key) {
    return settings.get(key);
}

/**
 * @param {string} key
 * @param {number} otherwise
 */
export function numberSetting(key, otherwise) {
    const value = Number.parseFloat(settings.get(key) ?? "");
    return Number.isFinite(value) ? value : otherwise;
}

/**
 * @param {string} name
 * @param {URLSearchParams} query
 */
function hashOf(name, query) {
    const text = query.toString();
    return `#${name}${text ? "?" : ""}${text}`;
}

/**
 * Changes settings without drawing anything or adding to the history.
 * @param {Record<string, string | number | null>} changes null and "" remove a setting
 */
export function saveSettings(changes) {
    const before = location.hash;
    for (const [key, value] of Object.entries(changes)) {
        if (value === null || value === "") settings.delete(key);
        else settings.set(key, String(value));
    }
    clearTimeout(timer);
    timer = window.setTimeout(() => {
        if (location.hash === before) history.replaceState(null, "", hashOf(view, settings));
    }, WRITE_DELAY_MS);
}

/**
 * The address of a view of the same run.
 * @param {ViewName} name
 * @param {Record<string, string>} query
 */
export function linkTo(name, query = {}) {
    const run = settings.get("run");
    return hashOf(name, new URLSearchParams({ ...(run === null ? {} : { run }), ...query }));
}
