/* Formats values as text, with the same digits that the commands print. */

/**
 * @typedef {"text" | "id" | "count" | "number" | "seconds" | "change" | "bytes" | "rate"
 *     | "fraction" | "flag" | "path"} Unit
 */

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const TIME_UNITS = ["s", "ms", "µs", "ns"];
/** What a difference leaves by rounding would read as -0.00 ns. */
const NO_TIME = 5e-12;
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/** @param {number} value */
function threeDigits(value) {
    return value.toFixed(Math.abs(value) >= 99.95 ? 0 : Math.abs(value) >= 9.995 ? 1 : 2);
}

/** @param {number} value */
export function count(value) {
    return WHOLE.format(value);
}

/**
 * @param {number} number
 * @param {string} thing
 */
export function plural(number, thing) {
    return `${count(number)} ${thing}${number === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function capitalise(text) {
    return text.trim().replace(/^./, (first) => first.toUpperCase());
}

/** @param {number} value */
function timeUnit(value) {
    let unit = 0;
    while (value !== 0 && Math.abs(value) * 1000 ** unit < 0.9995 && unit < 3) unit++;
    return unit;
}

/** @param {number} value */
export function seconds(value) {
    if (Math.abs(value) < NO_TIME) return "0 s";
    const unit = timeUnit(value);
    return `${threeDigits(value * 1000 ** unit)} ${TIME_UNITS[unit]}`;
}

/**
 * Formats a point in time with enough digits to tell it from one that is `step` away.
 * @param {number} value
 * @param {number} step
 * @param {number} largest the latest time that is shown with it, which sets the unit
 */
export function pointInTime(value, step, largest = value) {
    const unit = timeUnit(largest);
    const digits = Math.max(0, -Math.floor(Math.log10(step * 1000 ** unit) + 1e-9));
    return `${(value * 1000 ** unit).toFixed(Math.min(digits, 10))} ${TIME_UNITS[unit]}`;
}

/** @param {number} value */
export function bytes(value) {
    let unit = 0;
    while (Math.abs(value) / 1024 ** unit >= 1023.5 && unit + 1 < BYTE_UNITS.length) unit++;
    return `${unit === 0 ? value.toFixed(0) : threeDigits(value / 1024 ** unit)} ${BYTE_UNITS[unit]}`;
}

/**
 * Formats a power of two, such as the bound of a size class, without decimals.
 * @param {number} value
 */
export function roundBytes(value) {
    return bytes(value).replace(/\.0+/, "");
}

/** @param {number} value */
export function percent(value) {
    return `${(100 * value).toFixed(1)}%`;
}

/** @type {Partial<Record<Unit, (value: number) => string>>} */
const FORMATTERS = {
    count,
    seconds,
    bytes,
    number: threeDigits,
    fraction: percent,
    change: (value) => (value >= NO_TIME ? "+" : "") + seconds(value),
    rate: (value) => `${bytes(value)}/s`,
};

/**
 * @param {unknown} value null or undefined if it was not measured
 * @param {Unit} unit
 * @returns {string}
 */
export function inWords(value, unit) {
    if (value === null || value === undefined) return "n/a";
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (Array.isArray(value)) return value.join(unit === "path" ? " › " : ", ");
    return typeof value === "number" ? (FORMATTERS[unit] ?? String)(value) : String(value);
}

/**
 * A round distance between the marks of an axis, of at least `least`.
 * @param {number} least
 * @param {Unit} unit
 */
export function roundStep(least, unit = "number") {
    if (unit === "bytes") return 2 ** Math.max(0, Math.ceil(Math.log2(least)));
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
    return unit === "count" || unit === "id" ? Math.max(1, step) : step;
}

/**
 * The sentence for the user in what was thrown.
 * @param {unknown} error
 */
export function sentenceOf(error) {
    return error instanceof Error ? error.message : String(error);
}
