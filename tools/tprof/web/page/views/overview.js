/* The first view: the run's course, how its time divides, the advice and the hottest functions. */
import { linkTo } from "tprof/address.js";
import { h } from "tprof/dom.js";
import { adviceCard } from "tprof/overview/advice.js";
import { courseCard, residentCard } from "tprof/overview/course.js";
import { efficiencyCard } from "tprof/overview/efficiency.js";
import { placesCard } from "tprof/overview/places.js";
import { timePartsCard } from "tprof/overview/time_parts.js";
import { card, columns, factList, notes, stack, tiles } from "tprof/widgets/cards.js";
import { functionLink, markOf } from "tprof/widgets/cells.js";
import { otherTables, tableCard } from "tprof/widgets/table.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Report } from "tprof/report.js" */
/** @import { NamedView, View } from "tprof/view_list.js" */

const HOTTEST_FUNCTIONS = 6;

/**
 * The roots of the bottom-up tree are the recorded and the sampled functions in one order.
 * @param {Run} run
 * @param {Report<"callers">} callers
 */
function hottestCard(run, callers) {
    const table = callers.table("merged");
    const hottest = table.rows
        .filter((row) => row.depth === 0 && row.exclusive_s > 0)
        .slice(0, HOTTEST_FUNCTIONS);
    const isOnDevice = (/** @type {{name: string}} */ { name }) => run.kindOf(name) === "gpu";
    return tableCard(run, table, {
        id: "hottest",
        title: "Hottest functions",
        hint: [
            "By their own time, summed over all threads.",
            hottest.some(isOnDevice) &&
                " A device's work overlaps their time, and is not a part of it.",
        ],
        link: h("a", { href: linkTo("functions") }, "All functions"),
        subset: hottest,
        cells: {
            name: (row) =>
                functionLink(run, row.name, isOnDevice(row) ? "on a device" : markOf(row)),
        },
        titles: { name: "Function", exclusive_s: "Own time", share: "Share" },
        rows: HOTTEST_FUNCTIONS,
        isBrief: true,
    });
}

/**
 * The snapshot's first facts are the main times. Those that no card draws go into lists.
 * @param {Report<"snapshot">} snapshot
 */
function mainAndOtherFacts(snapshot) {
    const drawn = [...snapshot.factsIn("efficiency"), ...snapshot.factsIn("time_split")];
    const facts = snapshot.facts.filter((fact) => !drawn.includes(fact));
    const [first, ...others] = new Set(facts.map(({ heading }) => heading));
    const under = (/** @type {string | null} */ title) =>
        facts.filter(({ heading }) => heading === title);
    return {
        main: under(first),
        lists: others
            .filter((title) => under(title).some(({ value }) => value !== null))
            .map((title) => card(title ?? "", {}, factList(under(title)))),
    };
}

/**
 * @param {Run} run
 * @param {NamedView[]} views
 */
async function draw(run, views) {
    const [snapshot, summary, callers, course, info] = await Promise.all([
        run.report("snapshot"),
        run.report("summary"),
        run.report("callers"),
        run.report("course"),
        run.report("info"),
    ]);
    const { main, lists } = mainAndOtherFacts(snapshot);
    const slices = course.table("slices");
    const names = callers.rows("merged").flatMap(({ name, depth }) => (depth === 0 ? name : []));
    const advice = adviceCard(snapshot, summary, names, views);
    const hangs = (snapshot.data.hang?.verdict ?? "none") !== "none";
    const allNotes = [...new Set([...snapshot.notes, ...course.notes])];

    run.warnings = [
        ...new Set([...run.warnings, ...allNotes.filter((note) => note.startsWith("Warning:"))]),
    ];
    return [
        placesCard(run, snapshot, info, names),
        hangs && advice,
        tiles(main),
        h(
            "div",
            { class: "course" },
            courseCard(slices),
            timePartsCard(snapshot.table("time_parts")),
        ),
        columns(
            stack(!hangs && advice, efficiencyCard(snapshot), ...lists),
            stack(
                hottestCard(run, callers),
                ...otherTables(run, snapshot, ["hotspots"]),
                residentCard(slices),
            ),
        ),
        notes(run, { notes: allNotes }),
    ];
}

/** @type {View} */
export const overviewView = { title: "Overview", draw };
