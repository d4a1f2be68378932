/* The tooltip. The page has only one, which follows the mouse. */
import { fill, h } from "tprof/dom.js";

/** @typedef {{title: string, lines: [label: string, value: string][]}} Tip */

const GAP = 14;
const element = h("div", { class: "tip", role: "tooltip" });

export function hideTip() {
    element.remove();
}

/**
 * @param {MouseEvent} event
 * @param {Tip | null} tip
 */
function showTip(event, tip) {
    if (!tip) {
        hideTip();
        return;
    }
    const lines = tip.lines.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]);
    fill(element, h("strong", {}, tip.title), h("dl", {}, lines));
    document.body.append(element);

    const { width, height } = element.getBoundingClientRect();
    const fitsBelow = event.clientY + GAP + height < innerHeight;
    element.style.left = `${Math.max(0, Math.min(event.clientX + GAP, innerWidth - width - GAP))}px`;
    element.style.top = `${fitsBelow ? event.clientY + GAP : event.clientY - GAP - height}px`;
}

/**
 * @param {HTMLElement} target
 * @param {(event: MouseEvent) => Tip | null} describe
 */
export function addTip(target, describe) {
    target.addEventListener("mousemove", (event) => showTip(event, describe(event)));
    target.addEventListener("mouseleave", hideTip);
}
