/* Undoes what page.c does to data. */

/** @param {string} base64 */
export function bytesOf(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
}

/**
 * @param {string} packed JSON that is deflated and in Base64
 * @returns {Promise<unknown>}
 */
export function unpack(packed) {
    const stream = new Blob([bytesOf(packed)])
        .stream()
        .pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).json();
}
