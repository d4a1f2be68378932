/* The report of tprof scale for the results that were ticked in the list, with charts. */
import { fill, h } from "tprof/dom.js";
import { plural, sentenceOf } from "tprof/format.js";
import { Report } from "tprof/report.js";
import { get, pageAddress } from "tprof/server/requests.js";
import { card, notes, notice } from "tprof/widgets/cards.js";
import { seriesColour } from "tprof/widgets/charts.js";
import { lineChart } from "tprof/widgets/line_chart.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Unit } from "tprof/format.js" */
/** @import { Row } from "tprof/types/report.js" */
/** @import { Line } from "tprof/widgets/line_chart.js" */

/** @param {URLSearchParams} query */
function optionsCard(query) {
    const of = query.getAll("of");
    const weak = h("input", { type: "checkbox", checked: query.has("weak") });
    const phase = h("input", { value: query.get("phase"), placeholder: "the whole run" });
    const form = h(
        "form",
        { class: "actions" },
        h("label", {}, weak, "Weak scaling: the problem grows with the cores"),
        h("label", {}, "Only in the phase or function", phase),
        h("button", {}, "Apply"),
    );
    const apply = () => {
        const name = phase.value.trim();
        const options = { weak: weak.checked ? ["1"] : [], phase: name ? [name] : [] };
        location.assign(pageAddress({ view: "scale", of, ...options }));
    };
    weak.addEventListener("change", apply);
    form.addEventListener("submit", (event) => {
        event.preventDefault();
        apply();
    });
    const hint =
        "Results with the same ranks and threads count as repeats, and their mean is shown.";
    return card(`Scaling of ${plural(of.length, "result")}`, { hint, tools: form, id: "options" });
}

/**
 * A line for each part into which the command splits the loss, unless that is nothing throughout.
 * @param {Report<"scale">} report
 * @returns {Line[]}
 */
function lossLines(report) {
    const { columns, rows } = report.table("losses");
    const parts = columns.filter(({ key, unit }) => unit === "change" && key !== "loss_s");
    const lines = parts.map(({ key, title }, i) => ({
        title: title ?? key,
        colour: seriesColour(i),
        values: rows.map((/** @type {Row} */ row) => (row[key] === null ? null : Number(row[key]))),
    }));
    return [
        ...lines.filter(({ values }) => values.some(Boolean)),
        {
            title: "Whole loss",
            colour: "muted",
            values: rows.map((row) => row.loss_s),
            isGuide: true,
        },
    ];
}

/** @param {Report<"scale">} report */
function charts(report) {
    const [runs, losses] = [report.rows("runs"), report.rows("losses")];
    const labels = losses.map((row) => row["#2"]);
    /**
     * @param {string} id
     * @param {string} title
     * @param {Unit} unit
     * @param {Line[]} lines
     */
    const chart = (id, title, unit, lines) =>
        lines[0].values.some((value) => value !== null) &&
        card(title, { id }, lineChart({ across: "Ranks x threads", labels, lines, unit }));
    /**
     * @param {"speedup" | "efficiency" | "elapsed_s"} key
     * @param {Line["values"]} ideal
     * @returns {Line[]}
     */
    const against = (key, ideal) => [
        { title: "Measured", colour: seriesColour(0), values: runs.map((row) => row[key]) },
        { title: "Ideal", colour: "muted", values: ideal, isGuide: true },
    ];

    return h(
        "div",
        { class: "pairs" },
        chart(
            "speedup",
            "Speed-up",
            "number",
            against(
                "speedup",
                runs.map((row) => row.ideal_speedup),
            ),
        ),
        chart(
            "efficiency",
            "Efficiency",
            "fraction",
            against(
                "efficiency",
                runs.map(() => 1),
            ),
        ),
        chart(
            "elapsed",
            "Elapsed time",
            "seconds",
            against(
                "elapsed_s",
                losses.map((row) => row.ideal_s),
            ),
        ),
        chart("lost", "Where the time is lost", "change", lossLines(report)),
    );
}

/** @param {string[]} paths as the command prints them */
function resultLinks(paths) {
    const links = paths.flatMap((path, i) => {
        const result = path.slice(path.lastIndexOf("/") + 1);
        return [i > 0 && ", ", h("a", { href: pageAddress({ result }), class: "marked" }, result)];
    });
    return h("span", {}, links);
}

/** @param {Report<"scale">} report */
function study(report) {
    const warnings = report.notes.filter((note) => note.startsWith("Warning:"));
    return [
        ...warnings.map((text) => notice(text)),
        charts(report),
        tableCard(null, report.table("runs"), {
            cells: { results: (row) => resultLinks(row.results) },
        }),
        ...otherTables(null, report, ["runs"]),
        notes(null, { notes: report.notes.filter((note) => !warnings.includes(note)) }),
    ];
}

/** @param {HTMLElement} main */
export async function scaleView(main) {
    const query = new URLSearchParams(location.search);
    const [result, weak, phase] = ["of", "weak", "phase"].map((name) => query.getAll(name));
    const options = optionsCard(query);
    const body = h(
        "div",
        { class: "stack" },
        h("p", { class: "loading", role: "status" }, "Reading the results…"),
    );

    fill(main, options, body);
    const content = await get("/scale", { result, weak, phase }).then(
        (json) => study(new Report("scale", json)),
        (/** @type {unknown} */ error) => [notice(`tprof scale: ${sentenceOf(error)}`)],
    );
    fill(body, content);
}
