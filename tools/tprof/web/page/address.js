/* Keeps the current view and its settings in the address, as in #timeline?from=1&to=2, and
 * remembers the settings of the other views. */

/** @import { ViewName } from "tprof/view_list.js" */

/** Browsers limit how often a page may change its address, and a zoom changes it at every frame. */
const WRITE_DELAY_MS = 120;

let view = "";
let settings = new URLSearchParams();
/** @type {Map<string, URLSearchParams>} by view */
const remembered = new Map();
let timer = 0;
/** @type {string | null} the hash that the changed settings are still to replace */
let outdated = null;
/** @type {Set<() => void>} these are called when a setting has changed */
export const settingsListeners = new Set();

/**
 * @param {string} name
 * @param {URLSearchParams} query
 * @param {string | null} run
 */
function hashOf(name, query, run = settings.get("run")) {
    const own = [...query].filter(([key]) => key !== "run");
    const text = new URLSearchParams([...(run === null ? [] : [["run", run]]), ...own]).toString();
    return `#${name}${text ? "?" : ""}${text}`;
}

function writeAddress() {
    clearTimeout(timer);
    if (location.hash === outdated) history.replaceState(null, "", hashOf(view, settings));
    outdated = null;
}

/* The address must be up to date before a link is followed, for Back to return to it. */
window.addEventListener("click", writeAddress, { capture: true });

/**
 * Reads the view and its settings from the address.
 * @param {string[]} names of the views; the first is the default
 * @returns {{name: string, isResumed: boolean}} the second says whether the view is as it was left
 */
export function readAddress(names = [""]) {
    const [name, ...query] = location.hash.slice(1).split("?");
    view = names.includes(name) ? name : names[0];

    const before = remembered.get(view);
    outdated = null;
    settings = new URLSearchParams(query.join("?"));
    remembered.set(view, settings);
    return { name: view, isResumed: !!before && hashOf(view, before) === hashOf(view, settings) };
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
 * Changes settings without drawing anything or adding to the history.
 * @param {Record<string, string | number | null>} changes null and "" remove a setting
 */
export function saveSettings(changes) {
    for (const [key, value] of Object.entries(changes)) {
        if (value === null || value === "") settings.delete(key);
        else settings.set(key, String(value));
    }
    outdated = location.hash;
    clearTimeout(timer);
    timer = window.setTimeout(writeAddress, WRITE_DELAY_MS);
    for (const listener of settingsListeners) listener();
}

/**
 * The address of a view with just these settings. It is of the same run, unless they name another.
 * @param {ViewName} name
 * @param {Record<string, string>} query
 */
export function linkTo(name, query = {}) {
    return hashOf(name, new URLSearchParams(query), query.run);
}

/**
 * The address of a view as it was left, or as it is.
 * @param {ViewName} name
 * @param {number} [run] the default is the run that is shown
 */
export function linkToResume(name, run) {
    return hashOf(name, remembered.get(name) ?? new URLSearchParams(), run?.toString());
}
