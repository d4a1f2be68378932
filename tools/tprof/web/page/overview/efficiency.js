/* The snapshot's efficiencies, as bars. */
import { h } from "tprof/dom.js";
import { card, factValue, meter } from "tprof/widgets/cards.js";

/** From here on, an efficiency reads as 100%, which says nothing about a single thread. */
const WHOLE = 0.9995;

/** @param {import("tprof/report.js").Report<"snapshot">} snapshot */
export function efficiencyCard(snapshot) {
    const facts = snapshot.factsIn("efficiency");
    const { acceptable_efficiency: acceptable } = snapshot.data;
    const isAlone = snapshot.data.thread_count === 1;
    if (facts.every(({ value }) => value === null || (isAlone && Number(value) > WHOLE)))
        return null;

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
