/* The card that shows which ranks ran on which host. */
import { h } from "tprof/dom.js";
import { inWords, plural } from "tprof/format.js";
import { card } from "tprof/widgets/cards.js";
import { addTip } from "tprof/widgets/tip.js";

/** @import { RowOf } from "tprof/types/report.js" */

/** With more ranks, a rank's box is too small for its number. */
const NUMBERED_RANKS = 256;

/**
 * @param {RowOf<"info", "ranks">[]} ranks
 * @param {RowOf<"mpi", "ranks">[]} usage
 */
export function hostsCard(ranks, usage) {
    const shares = new Map(usage.map((row) => [row.rank, row.share]));
    const isNumbered = ranks.length <= NUMBERED_RANKS;
    /** @type {Map<string, HTMLElement[]>} */
    const hosts = new Map();

    for (const { rank, host, cpus, peak_rss_bytes: memory } of ranks) {
        const share = shares.get(rank);
        const box = h(
            "li",
            { style: `--filled: ${100 * (share ?? 0)}%` },
            isNumbered && String(rank),
        );
        addTip(box, () => ({
            title: `Rank ${rank}`,
            lines: [
                ["Time in MPI", inWords(share, "fraction")],
                ["CPUs", inWords(cpus, "text")],
                ["Memory", inWords(memory, "bytes")],
            ],
        }));
        const name = host ?? "Unknown host";
        if (!hosts.has(name)) hosts.set(name, []);
        hosts.get(name)?.push(box);
    }
    const boxes = [...hosts].map(([name, own]) =>
        h(
            "div",
            { class: "host" },
            h("h3", {}, name, h("span", { class: "hint" }, ` ${plural(own.length, "rank")}`)),
            h("ul", { class: isNumbered ? "numbered" : null }, own),
        ),
    );
    const hint = "Each rank is filled to its share of time in MPI.";
    return card(
        "Ranks on hosts",
        { hint, id: "hosts" },
        h("div", { class: "hosts scrolls" }, boxes),
    );
}
