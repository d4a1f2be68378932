/* The bar at the top of every page. */
import { button, h } from "tprof/dom.js";
import { switchTheme } from "tprof/theme.js";

/** @param {import("tprof/dom.js").Child[]} middle */
export function topBar(...middle) {
    const logo = h("span", { class: "logo", "aria-hidden": "true" }, h("i"), h("i"), h("i"));
    return h(
        "div",
        { class: "top" },
        h("span", { class: "brand" }, logo, "tprof"),
        middle,
        button("◐", switchTheme, { class: "theme", "aria-label": "Switch between light and dark" }),
    );
}
