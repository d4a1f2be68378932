/* Draws the server's list of results, which is a page of its own and has no tab. */
import { button, h, tableHead } from "tprof/dom.js";
import { pageAddress } from "tprof/server/requests.js";
import { card, noDataCard } from "tprof/widgets/cards.js";

/** @import { ListedResult } from "tprof/types/server.js" */

/** @param {ListedResult[]} results */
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
        () => location.assign(pageAddress({ result: chosen()[1], against: chosen()[0] })),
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
                    { href: pageAddress({ result: name }), class: "marked" },
                    name === "." ? "This folder" : name,
                ),
            ),
            h("td", { class: "text" }, finished ? "finished" : "running, or died"),
            h("td", {}, new Date(1000 * changed).toLocaleString()),
        ),
    );
    const head = tableHead(["Result", "State", "Last changed"], [0, 1]);
    const table = h("table", {}, head, h("tbody", {}, rows));

    table.addEventListener("change", () => (compare.disabled = chosen().length !== 2));
    const hint =
        "A large result takes some seconds to open. Of two that are compared, the older counts as before.";
    return card(
        "Results",
        { hint, tools: compare, id: "results" },
        h("div", { class: "table" }, table),
    );
}
