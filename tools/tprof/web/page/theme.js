/* Switches between the light and the dark theme, and reads the colours of style/theme.css for what
 * is drawn on a canvas. */

/** The kinds of time, in the order in which they are stacked. */
export const KINDS = [
    { kind: "user", title: "Program" },
    { kind: "openmp", title: "OpenMP" },
    { kind: "sync", title: "Barriers and locks" },
    { kind: "gpu", title: "Device" },
    { kind: "io", title: "File I/O" },
    { kind: "mpi", title: "MPI" },
];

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

export function followSystemTheme() {
    apply(systemIsDark.matches);
    systemIsDark.addEventListener("change", () => apply(systemIsDark.matches));
}

export function switchTheme() {
    apply(document.documentElement.dataset.theme !== "dark");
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
    let hash = 0;
    for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 1009;
    return ["user", "user-2", "user-3"][hash % 3];
}
