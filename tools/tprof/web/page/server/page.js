/* The server's own page, which lists its results. */
import { fill, h } from "tprof/dom.js";
import { resultsView } from "tprof/server/results.js";
import { topBar } from "tprof/widgets/top_bar.js";

/**
 * @param {import("tprof/types/server.js").ListIndex} index
 * @param {HTMLElement} header
 * @param {HTMLElement} main
 */
export async function drawServerPage(index, header, main) {
    fill(header, topBar(h("div", { class: "about" }, h("h1", {}, `Results in ${index.folder}`))));
    fill(main, resultsView(index.results));
    main.dataset.view = "results";
}
