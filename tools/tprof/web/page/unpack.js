/* Undoes what page_pack in page.c does. */

/**
 * @param {string} packed JSON that is deflated and in Base64
 * @returns {Promise<unknown>}
 */
export function unpack(packed) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).json();
}
