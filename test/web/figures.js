/* Every figure of every view must be the command's, for each kind of result, in a file and from the
 * server. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit } from "./browser.js";
import { assertCharts, CHARTS } from "./charts.js";
import {
    deviceResult,
    exampleResult,
    foreignResult,
    killedResult,
    mixedResult,
    sampledResult,
    summedResult,
} from "./results.js";
import { withServer } from "./serving.js";
import { readView, unfoldAll } from "./shown.js";
import { assertFigures, isFigureOf, pluck, report, shell, valueOf, writePage } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { Shown } from "./shown.js" */

const FIGURE = /(?<![\w.])[+-]?\d[\d,]*(?:\.\d+)?(?:%| (?:[mµn]?s|(?:[KMGT]i)?B)(?!\w))/g;

/** The commands whose text may have the figures in a view's sentences, beside tprof info. */
const SENTENCES = {
    compare: ["diff"],
    overview: ["snapshot", "course"],
    functions: ["summary", "tree"],
    waits: ["waits"],
    mpi: ["mpi"],
    omp: ["omp"],
    io: ["io"],
    hotspots: ["hotspots", "loops"],
    memory: ["memory"],
    gpu: ["gpu"],
    run: [],
};

/**
 * Adds the table of each rank's MPI calls, which JSON has within the ranks.
 * @param {any} json
 */
function withCalls(json) {
    return { calls: pluck(json.ranks ?? [], "calls").flat(), ...json };
}

/** What the commands print for one result, or for two. Each is run once. */
class Commands {
    /**
     * @param {string} result
     * @param {string} [before] the result to compare it with
     */
    constructor(result, before) {
        this.result = result;
        this.before = before;
        /** @type {Map<string, any>} */
        this.outputs = new Map();
    }

    /**
     * @param {string} command
     * @param {(line: string) => any} run
     */
    once(command, run) {
        const line = `${command} ${command.startsWith("diff") ? this.before : ""} ${this.result}`;
        if (!this.outputs.has(line)) this.outputs.set(line, run(line));
        return this.outputs.get(line);
    }

    /** @param {string} command */
    json(command) {
        return this.once(command, (line) => withCalls(report(line)));
    }

    /** @param {string} command */
    figures(command) {
        return this.once(`${command} --top 0`, (line) => {
            const text = shell(`tprof ${line}`).replace(/\s+/g, " ").replaceAll(" us", " µs");
            return text.match(FIGURE) ?? [];
        });
    }
}

/**
 * @param {string} text
 * @param {string[]} sources
 * @param {Commands} commands
 */
function assertPrinted(text, sources, commands) {
    for (const figure of text.match(FIGURE) ?? []) {
        const isPrinted = sources.some((command) => commands.figures(command).includes(figure));
        assert.ok(isPrinted, `none of ${sources} prints ${figure}`);
    }
}

/**
 * @param {Shown} shown
 * @param {Commands} commands
 */
function assertValue({ command, path, text }, commands) {
    if (path === "") return assertPrinted(text, [command], commands);
    /* A tree's rows have paths, and the names are the subject of functions.js. */
    if (/^merged\.\d+\.name$/.test(path)) return;
    if (command === "info" && path.startsWith("libraries."))
        return assert.ok(commands.json(command).setup.libraries.includes(text), text);

    const value = path.split(".").reduce((json, key) => json?.[key], commands.json(command));
    const said = `${command}: ${path} is ${JSON.stringify(value)}, but the page has "${text}"`;
    if (typeof value === "number") assert.ok(isFigureOf(text, value), said);
    else if (typeof value === "boolean") assert.equal(text, value ? "yes" : "no", said);
    else if (value === null) assert.equal(text, "n/a", said);
    else assert.ok(value !== undefined && text.startsWith([value].flat().join(", ")), said);
}

/**
 * @param {Visit} visit
 * @param {Commands} commands
 */
async function assertSource({ page }, commands) {
    if ((await page.locator(".source").count()) === 0) return;
    const name = (await page.textContent("[data-card=source] h2"))?.replace(
        /^(Source of|Lines that call) /,
        "",
    );
    const file = await page.textContent(".source th.text");
    /** @type {{function: string, file: string, lines: Record<string, number>[]}[]} */
    const sources = commands.json("hotspots --source-top 20").sources;
    const lines = sources.find((each) => each.function === name && each.file === file)?.lines ?? [];
    for (const key of ["self_s", "total_s"]) {
        const texts = await page.locator(`.source [data-time=${key}]`).allTextContents();
        assertFigures(
            texts.map((text) => text || "0 s"),
            pluck(lines, key),
        );
    }
}

/**
 * The flame graph must have the figures of the tree's table, which are checked as any table's.
 * @param {Visit} visit
 */
async function assertFlame({ page }) {
    const { tips, rows } = await page.evaluate(() => {
        const texts = (/** @type {Element} */ parent, /** @type {string} */ selector) =>
            [...parent.querySelectorAll(selector)].map((each) => each.textContent);
        return {
            tips: [...document.querySelectorAll(".flame button:not(:first-child)")].map((box) => {
                box.dispatchEvent(new MouseEvent("mousemove"));
                const tip = texts(document.body, ".tip strong, .tip dd").slice(0, 3).join();
                box.dispatchEvent(new MouseEvent("mouseleave"));
                return tip;
            }),
            rows: [...document.querySelectorAll(".tree tbody tr")].map((row) => {
                const [share, total, self] = texts(row, "td[data-key]");
                const name = row.querySelector(".name")?.getAttribute("title");
                return `${name},${total} (${share}),${self}`;
            }),
        };
    });
    assert.equal(tips.length > 0, rows.length > 0);
    for (const tip of tips) assert.ok(rows.includes(tip), tip);
}

/**
 * The timeline's own figures are those of the profile of a span. It may say that they are estimates.
 * @param {Visit} visit
 * @param {Commands} commands
 */
async function assertTimeline(visit, commands) {
    await visit.load("timeline?select=0,1000");
    await visit.page.waitForSelector("[data-card=selection] td");
    const isEstimate = /Estimated/.test(await visit.text("[data-card=selection] .hint"));

    /** @type {Record<string, any>[]} */
    const functions = commands.json("summary").functions;
    const names = await visit.page
        .locator("[data-card=selection] td:first-child .name")
        .evaluateAll((all) => all.map((name) => name.getAttribute("title")));
    const rows = names.map((name) => functions.find((row) => row.name === name) ?? {});
    if (isEstimate) {
        const [share] = await visit.column("selection", "share");
        assert.ok(Math.abs(valueOf(share) - rows[0].share) < 0.05, `${share} for ${rows[0].share}`);
        return;
    }
    for (const key of ["exclusive_s", "share", "inclusive_s"])
        assertFigures(await visit.column("selection", key), pluck(rows, key));
}

/**
 * @param {Visit} visit
 * @param {Commands} commands
 * @param {Set<string>} seen gets the name of each chart, and of each table, that was compared
 * @param {string[]} [views] the default is all
 */
async function assertViews(visit, commands, seen, views) {
    await visit.load(views?.[0] ?? "overview");
    for (const view of views ?? (await visit.views())) {
        if (view === "timeline") continue;
        await visit.go(view);
        await visit.page.evaluate(unfoldAll);
        const { values, rest } = await visit.page.evaluate(readView);
        const sources = ["info", ...SENTENCES[/** @type {keyof SENTENCES} */ (view)]];

        assert.doesNotMatch(await visit.page.innerText("body"), /undefined|NaN|\bnull\b|\[object/);
        assertPrinted(rest, sources, commands);
        for (const value of values) {
            assertValue(value, commands);
            seen.add(`${value.command.split(" ")[0]} ${value.path.split(".")[0]}`);
        }
        await assertSource(visit, commands);
        await assertFlame(visit);
        for (const chart of await assertCharts(visit, view, (command) => commands.json(command)))
            seen.add(`chart ${chart}`);
    }
    if (!views) await assertTimeline(visit, commands);
    await visit.end();
}

/** Between them, the results must have filled these, or the comparison has missed something. */
const EXPECTED = [
    ...CHARTS.map((chart) => `chart ${chart}`),
    ...["elapsed_s", "efficiency", "time_parts", "places", "standing"].map(
        (key) => `snapshot ${key}`,
    ),
    ...[
        "summary functions",
        "summary sampled",
        "tree merged",
        "waits waits",
        "waits critical_path",
    ],
    ...["mpi matrix", "mpi communicators", "omp regions", "io files", "memory objects"],
    ...["hotspots lines", "hotspots modules", "hotspots nodes", "info ranks", "diff functions"],
];

/**
 * @param {Browser} browser
 * @param {string[]} features
 */
export async function testFigures(browser, features) {
    const results = {
        small: exampleResult(),
        summed: summedResult(),
        killed: killedResult(),
        sampled: sampledResult(),
        threaded: mixedResult(),
        foreign: foreignResult(),
        ...(features.includes("gpu") ? { gpu: deviceResult() } : {}),
    };
    const commandsOf = new Map(
        Object.keys(results).map((name) => [name, new Commands(`kinds/${name}`)]),
    );
    const compared = new Commands("kinds/sampled", "kinds/small");
    const seen = new Set();

    shell("mkdir kinds");
    for (const [name, result] of Object.entries(results))
        shell(`tprof info ${result}\ncp -r ${result} kinds/${name}`);
    for (const [name, commands] of commandsOf) {
        await test(`a file has the commands' figures: ${name}`, async () => {
            const visit = await Visit.start(browser, writePage(`kind-${name}`, commands.result));
            await assertViews(visit, commands, seen);
        });
    }
    await test("a file of a part of a run has the commands' figures for that part", async () => {
        const commands = new Commands("--from 0.03 --to 0.08 results/slow");
        await assertViews(
            await Visit.start(browser, writePage("part", commands.result)),
            commands,
            seen,
        );
    });
    await test("a file has the figures of tprof diff", async () => {
        const visit = await Visit.start(browser, writePage("kinds", "kinds/small kinds/sampled"));
        await assertViews(visit, compared, seen, ["compare"]);
    });
    await test("those results have every chart and the main tables", () => {
        const extra = { gpu: "gpu kernels", loops: "loops loops" };
        const built = Object.entries(extra).filter(([feature]) => features.includes(feature));
        const missed = [...EXPECTED, ...built.map(([, key]) => key)].filter(
            (key) => !seen.has(key),
        );
        assert.deepEqual(missed, []);
    });
    if (!features.includes("serve")) return;

    const compareServed = async (/** @type {import("./serving.js").Server} */ { url }) => {
        for (const [name, commands] of commandsOf) {
            await test(`the server has the commands' figures: ${name}`, async () =>
                assertViews(await Visit.start(browser, `${url}&result=${name}`), commands, seen));
        }
        await test("the server has the figures of tprof diff", async () => {
            const visit = await Visit.start(browser, `${url}&result=small&against=sampled`);
            await assertViews(visit, compared, seen, ["compare"]);
        });
    };
    await withServer("tprof", ["--source"], compareServed, { folder: "kinds" });
}
