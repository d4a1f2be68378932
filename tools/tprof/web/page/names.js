/* Finds what matters in a long name. In C++, whose namespaces, template arguments and parameters
 * can fill a screen, that is the function and its class. In a path it is the file. */

/** @typedef {{text: string, isMinor: boolean}} Piece */

/** An operator's own symbols are no brackets. */
const TOKEN = /operator ?(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?)|::|\w+|[^]/g;
/** As in "omp implicit barrier solve@app.c:12". */
const CONSTRUCT = /^(omp (?:[a-z]+ )+)(.+)(@[^@]+)$/;
const OPENING = new Set(["<", "(", "[", "{"]);
const CLOSING = new Set([">", ")", "]", "}"]);

/**
 * Splits a name into its outermost tokens, of which a bracket with all that it holds is one.
 * @param {string} name
 * @returns {string[] | null} null if the brackets do not pair
 */
function outermost(name) {
    /** @type {string[]} */
    const tokens = [];
    let depth = 0;
    for (const [token] of name.matchAll(TOKEN)) {
        if (depth > 0) tokens[tokens.length - 1] += token;
        else tokens.push(token);
        depth += Number(OPENING.has(token)) - Number(CLOSING.has(token));
        if (depth < 0) return null;
    }
    return depth === 0 ? tokens : null;
}

/**
 * Cuts a name into pieces, which join to the name again. The minor ones can give way.
 * @param {string} name
 * @returns {Piece[]}
 */
export function namePieces(name) {
    const [, construct, within, place] = name.match(CONSTRUCT) ?? [];
    if (within?.includes("::")) {
        const [first, last] = [construct, place].map((text) => ({ text, isMinor: false }));
        return [first, ...namePieces(within), last];
    }
    const file = name.lastIndexOf("/") + 1;
    if (name.startsWith("/") && !/\s[-/]/.test(name) && file < name.length) {
        return [
            { text: name.slice(0, file), isMinor: true },
            { text: name.slice(file), isMinor: false },
        ];
    }
    const tokens = (/::|[\w>]\(/.test(name) && outermost(name)) || [name];
    const scopes = tokens.flatMap((token, i) => (token === "::" ? [i] : []));
    const parameters = tokens.findIndex(
        (token, i) => token.startsWith("(") && i > (scopes.at(-1) ?? 0) && tokens[i - 1] !== " ",
    );
    const end = parameters < 0 ? tokens.length : parameters;
    const isOperator = (/** @type {number} */ i) => tokens[i]?.startsWith("operator");
    /* A space ends the type that a function template returns. */
    const space = tokens.findLastIndex(
        (token, i) => token === " " && i < parameters && !isOperator(i - 1),
    );
    const begin = Math.max(space, scopes.at(-2) ?? -1) + 1;
    /** @type {Piece[]} */
    const pieces = [];

    tokens.forEach((text, i) => {
        const isMinor = tokens.length > 1 && (i < begin || i >= end || text.startsWith("<"));
        const last = pieces.at(-1);
        if (last?.isMinor === isMinor) last.text += text;
        else pieces.push({ text, isMinor });
    });
    return pieces;
}

/**
 * "ns::Pair<float>::compute(int)" becomes "Pair::compute". Other names stay as they are.
 * @param {string} name
 */
export function shortName(name) {
    const kept = namePieces(name).filter(({ isMinor }) => !isMinor);
    return (
        kept
            .map(({ text }) => text)
            .join("")
            .trim() || name
    );
}

/**
 * A number of 32 bits that is always the same for a name.
 * @param {string} name
 */
export function hashOf(name) {
    return [...name].reduce(
        (hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0,
        0,
    );
}
