/* The snapshot's efficiencies, as bars. */
import { h } from "tprof/dom.js";
import { card, factValue, meter } from "tprof/widgets/cards.js";

/** @param {import("tprof/report.js").Report<"snapshot">} snapshot */
export function efficiencyCard(snapshot) {
    const facts = snapshot.factsIn("efficiency");
    const { acceptable_efficiency: acceptable } = snapshot.data;
    if (facts.every(({ value }) => value === null)) return null;

    const lines = facts.flatMap((fact) => {
        const fraction = typeof fact.value === "number" ? fact.value : null;
        const bar = meter(fraction, (fraction ?? 0) < acceptable ? "poor" : "good");
        return [
            h(
                "dt",
                { style: `padding-left: ${7 * fact.title.search(/\S/)}px` },
                fact.title,
                fact.remark && h("p", { class: "hint" }, fact.remark),
            ),
            h("dd", { class: fraction !== null && "bar" }, fraction !== null && bar),
            h("dd", { class: fraction === null ? "hint" : "value" }, factValue(fact)),
        ];
    });
    const hint = facts[0].heading?.replace(/^Efficiency o/, "O");
    const list = h("dl", { class: "bars", style: `--acceptable: ${100 * acceptable}%` }, lines);
    return card("Efficiency", { id: "efficiency", hint }, list);
}
