/* The server's list of results. */
import { serverAddress } from "tprof/data.js";
import { button, h } from "tprof/dom.js";
import { card, noDataCard } from "tprof/widgets/cards.js";

/** @typedef {{name: string, changed: number, finished: boolean}} Result */

/** @param {Result[]} results */
export function resultsView(results) {
    if (results.length === 0) {
        return noDataCard(
            "There is no result in this folder",
            "Record one, then load this page again.",
            "mpirun -n 4 tracerun ./program",
        );
    }
    const newestFirst = [...results].sort(
        (a, b) => b.changed - a.changed || a.name.localeCompare(b.name),
    );
    const boxes = newestFirst.map(({ name }) =>
        h("input", { type: "checkbox", "aria-label": `Compare ${name}` }),
    );
    const chosen = () => newestFirst.filter((_, i) => boxes[i].checked).map(({ name }) => name);
    const compare = button(
        "Compare two",
        () => location.assign(serverAddress("/", { result: chosen()[1], against: chosen()[0] })),
        { disabled: true },
    );
    const rows = newestFirst.map(({ name, changed, finished }, i) =>
        h(
            "tr",
            {},
            h(
                "td",
                { class: "text" },
                boxes[i],
                h(
                    "a",
                    { href: serverAddress("/", { result: name }), class: "marked" },
                    name === "." ? "This folder" : name,
                ),
            ),
            h("td", { class: "text" }, finished ? "finished" : "running, or died"),
            h("td", {}, new Date(1000 * changed).toLocaleString()),
        ),
    );
    const heads = ["Result", "State", "Last changed"].map((title, i) =>
        h("th", { scope: "col", class: i < 2 && "text" }, title),
    );
    const table = h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));

    table.addEventListener("change", () => (compare.disabled = chosen().length !== 2));
    const hint =
        "A large result takes some seconds to open. Of two that are compared, the older counts as before.";
    return card(
        "Results",
        { hint, tools: compare, id: "results" },
        h("div", { class: "table" }, table),
    );
}
