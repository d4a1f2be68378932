/* What a run has printed, as text. */
import { fill, h } from "tprof/dom.js";
import { bytes } from "tprof/format.js";
import { bytesOf } from "tprof/unpack.js";

/** @import { StartedRun } from "tprof/types/server.js" */

const ESCAPE = "\x1b";
/** A terminal's codes for colours and for moving the cursor. */
const TERMINAL_CODE = new RegExp(`${ESCAPE}\\[[0-?]*[ -/]*[@-~]`, "g");

/**
 * Of a line that a progress bar has written again and again, this keeps the last state.
 * @param {string} printed
 */
function plainText(printed) {
    const lines = printed.replace(TERMINAL_CODE, "").split("\n");
    return lines.map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}

export class Output {
    constructor() {
        /** The last bytes that were printed, and the number of all. */
        this.kept = new Uint8Array();
        this.printed = 0;
        this.text = document.createTextNode("");
        this.box = h("pre", { class: "output", tabindex: 0, "aria-label": "Output" }, this.text);
        this.dropped = h("p", { class: "hint", "data-dropped": true });
        this.element = h("div", {}, this.dropped, this.box);
    }

    /**
     * Takes a piece, and keeps no more than the server does.
     * @param {StartedRun["output"]} piece
     * @param {boolean} isLast
     */
    add({ dropped, from, bytes: encoded }, isLast) {
        const added = bytesOf(encoded);
        if (added.length === 0 && from === this.printed && !isLast) return;
        const old = this.kept.subarray(this.kept.length - (from - dropped));

        this.kept = new Uint8Array(old.length + added.length);
        this.kept.set(old);
        this.kept.set(added, old.length);
        this.printed = from + added.length;
        fill(
            this.dropped,
            dropped > 0 &&
                `The first ${bytes(dropped)} of the output were dropped. ` +
                    `These are the last ${bytes(this.kept.length)}.`,
        );
        this.show(plainText(new TextDecoder().decode(this.kept, { stream: !isLast })));
    }

    /**
     * Follows the end, unless the reader has scrolled away from it. A selection stays if it can.
     * @param {string} text
     */
    show(text) {
        const { box } = this;
        const wasAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
        if (text.startsWith(this.text.data)) this.text.appendData(text.slice(this.text.length));
        else this.text.data = text;
        if (wasAtEnd) box.scrollTop = box.scrollHeight;
    }
}
