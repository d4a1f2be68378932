/* The server's own page: the list of results, a scaling study, or a new run. */
import { readAddress } from "tprof/address.js";
import { fill, h } from "tprof/dom.js";
import { pageAddress } from "tprof/server/requests.js";
import { resultsView } from "tprof/server/results.js";
import { runView } from "tprof/server/run.js";
import { scaleView } from "tprof/server/scale.js";
import { topBar } from "tprof/widgets/top_bar.js";

/** @import { ListIndex } from "tprof/types/server.js" */

/**
 * A view fills the element that it gets, and its promise settles once all of it is there.
 * @type {Record<string, {title: string, draw: (main: HTMLElement, index: ListIndex) => Promise<void>}>}
 */
const VIEWS = {
    results: { title: "Results", draw: resultsView },
    scale: { title: "Scaling", draw: scaleView },
    run: { title: "Start a run", draw: runView },
};

/**
 * @param {ListIndex} index
 * @param {HTMLElement} header
 * @param {HTMLElement} main
 */
export async function drawServerPage(index, header, main) {
    const asked = new URLSearchParams(location.search).get("view");
    const current = Object.keys(VIEWS).find((name) => name === asked) ?? "results";
    const tab = (/** @type {string} */ name, /** @type {string} */ href, isUnused = false) =>
        h(
            "a",
            { href, class: isUnused && "unused", "aria-current": name === current && "page" },
            VIEWS[name].title,
        );

    readAddress();
    document.title = `${VIEWS[current].title} · ${index.folder} · tprof`;
    fill(
        header,
        topBar(h("div", { class: "about" }, h("h1", {}, `Results in ${index.folder}`))),
        h(
            "nav",
            { "aria-label": "Views" },
            tab("results", pageAddress()),
            current === "scale" && tab("scale", location.href),
            tab("run", pageAddress({ view: "run" }), index.run_choices === null),
        ),
    );
    main.setAttribute("aria-busy", "true");
    main.dataset.view = current;
    await VIEWS[current].draw(main, index);
    main.removeAttribute("aria-busy");
}
