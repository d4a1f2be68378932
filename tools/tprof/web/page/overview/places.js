/* Where the ranks of a dead or hung run stand. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { withShortNames } from "tprof/widgets/name.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */

const FIRST_PLACES = 5;

/**
 * A result that does not say what its ranks waited for still has their positions.
 * @param {Run} run
 * @param {Report<"snapshot">} snapshot
 * @param {Report<"info">} info
 * @param {string[]} names of the run's functions
 */
export function placesCard(run, snapshot, info, names) {
    const places = snapshot.optionalTables(["places", "standing"])?.places;
    if (!places) return tableCard(run, info.table("positions"), { rows: FIRST_PLACES });

    const odd = snapshot.data.hang?.odd_rank ?? null;
    const waits = places.rows.some((row) => row.waits_for !== null);
    return tableCard(run, places, {
        hint: odd !== null && `Rank ${odd} is the odd one out.`,
        link: h("a", { href: linkTo("run") }, "Each thread"),
        rows: FIRST_PLACES,
        titles: {
            ...{ ranks: "Ranks", place: "Where" },
            ...(waits ? { waits_for: "Waiting for" } : {}),
            ...{ since_s: "Since", for_s: "For" },
        },
        cells: { place: (row) => withShortNames(row.place, names) },
    });
}
