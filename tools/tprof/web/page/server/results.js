/* The list of results. Their names are there at once, and their facts follow in batches. */
import { saveSettings, setting } from "tprof/address.js";
import { button, fill, h, matches, searchBox, tableHead } from "tprof/dom.js";
import { count, inWords, seconds, sentenceOf } from "tprof/format.js";
import { get, pageAddress } from "tprof/server/requests.js";
import { card, noDataCard, notice } from "tprof/widgets/cards.js";

/** @import { Child } from "tprof/dom.js" */
/** @import { ListIndex, ResultFacts } from "tprof/types/server.js" */

/** So many names of any length fit into an address. */
const BATCH = 24;
const TITLES = ["Result", "State", "Command", "Ranks", "Started", "Elapsed"];
const NAMES = new Intl.Collator("en", { numeric: true });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/**
 * @param {string} key
 * @param {Child | Child[]} content
 * @param {string | null} [text] the whole text, for a cell that may be cut
 */
function cell(key, content, text) {
    const shown = content ?? h("span", { class: "hint" }, "n/a");
    return h("td", { "data-key": key, class: text !== undefined && "text", title: text }, shown);
}

/** @param {ResultFacts} facts */
function factCells({ state, remark, command, ranks, started_us, elapsed_s, is_approximate }) {
    const label = h("span", { class: `state ${state}` }, state);
    if (state === "unreadable") {
        const why = h("td", { class: "text hint", colspan: 4, title: remark }, remark);
        return [cell("state", label, null), why];
    }
    return [
        cell("state", [label, remark && h("span", { class: "hint" }, ` ${remark}`)], null),
        cell("command", command, command),
        cell("ranks", inWords(ranks, "count")),
        cell("started", started_us === null ? null : DATE.format(started_us / 1000)),
        cell(
            "elapsed_s",
            elapsed_s === null ? null : `${is_approximate ? "about " : ""}${seconds(elapsed_s)}`,
        ),
    ];
}

class Entry {
    /**
     * @param {string} name
     * @param {boolean} isTicked
     */
    constructor(name, isTicked) {
        const title = name === "." ? "This folder" : name;
        const link = h("a", { href: pageAddress({ result: name }), class: "marked" }, title);
        this.name = name;
        /** @type {ResultFacts | null} null until they have come */
        this.facts = null;
        this.box = h("input", {
            type: "checkbox",
            "aria-label": `Choose ${name}`,
            checked: isTicked,
        });
        this.first = cell("name", [this.box, link], name);
        this.row = h("tr", {}, this.first, h("td", { class: "text hint", colspan: 5 }, "reading…"));
    }

    /** @param {ResultFacts} facts */
    show(facts) {
        this.facts = facts;
        this.row.lastElementChild?.replaceWith(...factCells(facts));
    }
}

/**
 * Results that do not record their start count as the earliest, and go by their names.
 * @param {Entry} a
 * @param {Entry} b
 */
function byStart(a, b) {
    return (a.facts?.started_us ?? 0) - (b.facts?.started_us ?? 0) || NAMES.compare(a.name, b.name);
}

class ResultList {
    /** @param {string[]} names */
    constructor(names) {
        /* No name of a result has a slash. */
        const ticked = new Set(setting("ticked")?.split("/"));
        this.entries = names.map((name) => new Entry(name, ticked.has(name)));
        this.body = h("tbody");
        this.foot = h("div", { class: "table-foot hint", role: "status" });
        this.compare = button("Compare two", () => {
            const [result, against] = this.chosenNames();
            location.assign(pageAddress({ result, against }));
        });
        this.scale = button("Show scaling", () =>
            location.assign(pageAddress({ view: "scale", of: this.chosenNames() })),
        );
        const search = searchBox("Search", setting("find") ?? "", (text) => {
            saveSettings({ find: text });
            this.draw();
        });
        this.body.addEventListener("change", () => {
            saveSettings({ ticked: this.chosenNames().join("/") });
            this.draw();
        });
        const hint =
            "Tick two results to compare them: the one that started first is Before. " +
            "Tick two or more to see how the program scales.";
        this.element = card(
            "Results",
            {
                hint,
                tools: h("div", { class: "actions" }, search, this.compare, this.scale),
                id: "results",
            },
            h("div", { class: "table" }, h("table", {}, tableHead(TITLES, [0, 1, 2]), this.body)),
            this.foot,
        );
        this.draw();
    }

    chosen() {
        return this.entries.filter(({ box }) => box.checked);
    }

    chosenNames() {
        return this.chosen()
            .sort(byStart)
            .map(({ name }) => name);
    }

    /** Puts the latest run first. Only rows that are out of place move, so the focus stays. */
    arrange() {
        const read = this.entries.filter(({ facts }) => facts).sort((a, b) => byStart(b, a));
        let next = this.body.firstElementChild;
        for (const { row } of [...read, ...this.entries.filter(({ facts }) => !facts)]) {
            if (row === next) next = row.nextElementSibling;
            else this.body.insertBefore(row, next);
        }
    }

    draw() {
        const chosen = this.chosen();
        const query = setting("find") ?? "";
        const unread = this.entries.filter(({ facts }) => !facts).length;
        for (const { name, facts, box, row } of this.entries) {
            const texts = [name, facts?.state ?? "", facts?.command ?? ""];
            row.hidden = !box.checked && !texts.some((text) => matches(text, query));
        }
        this.arrange();
        this.compare.disabled = chosen.length !== 2 || chosen.some(({ facts }) => !facts);
        this.scale.disabled = chosen.length < 2;
        fill(
            this.foot,
            unread > 0
                ? `${count(unread)} of ${count(this.entries.length)} results have not been read yet.`
                : this.entries.every(({ row }) => row.hidden) && "Nothing matches the search.",
        );
    }

    async load() {
        const waiting = [...this.entries];
        while (waiting.length > 0) {
            const batch = waiting.splice(0, BATCH);
            const answer = await get("/facts", { result: batch.map(({ name }) => name) });
            batch.forEach((entry, i) => {
                if (answer[i]) return entry.show(answer[i]);
                entry.row.remove();
                this.entries.splice(this.entries.indexOf(entry), 1);
            });
            this.draw();
        }
    }
}

/**
 * @param {HTMLElement} main
 * @param {ListIndex} index
 */
export async function resultsView(main, { results, run_choices }) {
    if (results.length === 0) {
        const how = run_choices ? "Start a run on the other tab, or record one" : "Record one";
        fill(
            main,
            noDataCard(
                "There is no result in this folder",
                `${how} and load this page again.`,
                "mpirun -n 4 tracerun ./program",
            ),
        );
        return;
    }
    const list = new ResultList(results);
    fill(main, list.element);
    await list
        .load()
        .catch((/** @type {unknown} */ error) => main.prepend(notice(sentenceOf(error))));
}
