/* Switches between the light and the dark theme, and reads the colours of style/theme.css for what
 * is drawn on a canvas. */
import { hashOf } from "tprof/names.js";

/** The kinds of time, in the order in which they are stacked. */
export const KINDS = [
    { kind: "user", title: "Program" },
    { kind: "openmp", title: "OpenMP" },
    { kind: "sync", title: "Barriers and locks" },
    { kind: "gpu", title: "Device" },
    { kind: "io", title: "File I/O" },
    { kind: "mpi", title: "MPI" },
];

const STORED_THEME = "tprof theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<string, string>} */
const colours = new Map();
/** @type {Set<() => void>} */
export const themeListeners = new Set();

/** @param {boolean} dark */
function apply(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    colours.clear();
    for (const listener of themeListeners) listener();
}

/**
 * The user's choice outlasts the page where the browser lets a page store anything.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
    try {
        return use(localStorage);
    } catch {
        return null;
    }
}

/** Follows the system's theme, unless the user has switched to the other. */
export function startTheme() {
    const follow = () => {
        const chosen = withStorage((storage) => storage.getItem(STORED_THEME));
        apply(chosen === null ? systemIsDark.matches : chosen === "dark");
    };
    follow();
    systemIsDark.addEventListener("change", follow);
    window.addEventListener("pageshow", ({ persisted }) => persisted && follow());
}

export function switchTheme() {
    const dark = document.documentElement.dataset.theme !== "dark";
    withStorage((storage) =>
        dark === systemIsDark.matches
            ? storage.removeItem(STORED_THEME)
            : storage.setItem(STORED_THEME, dark ? "dark" : "light"),
    );
    apply(dark);
}

/** @param {string} name a custom property, without its dashes */
export function colour(name) {
    const value =
        colours.get(name) ??
        getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    colours.set(name, value);
    return value;
}

/**
 * Returns a colour's red, green and blue, each from 0 to 255.
 * @param {string} name
 */
export function channels(name) {
    const value = Number.parseInt(colour(name).slice(1), 16);
    return [value >> 16, (value >> 8) & 255, value & 255];
}

/**
 * The name of a function's colour. The program's own functions come in three shades, so that
 * neighbours can be told apart.
 * @param {string} kind
 * @param {string} name
 */
export function colourName(kind, name) {
    if (kind !== "user" && kind !== "phase") return kind;
    return ["user", "user-2", "user-3"][hashOf(name) % 3];
}
