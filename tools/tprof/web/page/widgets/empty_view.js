/* What a view shows when its command has little or nothing to say. */
import { noDataCard, ownNotes, tiles } from "tprof/widgets/cards.js";
import { tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { Command } from "tprof/types/report.js" */

/**
 * The command's own sentences say why, since only it knows whether the collector was off, the view
 * is too short, or the program did nothing of the kind.
 * @template {Command} C
 * @param {Run} run
 * @param {Report<C>} report
 * @param {string} title
 */
export function emptyView(run, report, title) {
    const shown = report.tables.filter((table) => table.in_text);
    const filled = shown.filter((table) => table.total > 0);
    const instead = shown.flatMap((table) => (table.total === 0 && table.if_empty) || []);
    const notes = ownNotes(run, report).filter((note) => !run.entry.gaps.includes(note));
    return [
        noDataCard(title, [...instead, ...notes]),
        filled.length > 0 && tiles(report.facts),
        ...filled.map((table) => tableCard(run, table)),
    ];
}
