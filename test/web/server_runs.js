/* tprof serve --allow-runs: who may start a run, what the run gets, and how it ends. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { unpack } from "./parts.js";
import { testRunPage } from "./server_run_page.js";
import { answerTo, get, statusOf, until, withServer } from "./serving.js";
import { report, SANITIZED, shell } from "./support.js";

/** @import { Browser } from "playwright-core" */
/** @import { RunForm, RunPlan, StartedRun } from "tprof/types/server.js" */
/** @import { DeclaredTypes } from "./compiler.js" */
/** @import { Server } from "./serving.js" */

/** A tprof with sanitizers, beside which there is a tracerun. */
const TPROF = "beside/tprof";
const FOLDER = { folder: "started here" };
const DEFAULTS = ["functions", "mpi", "openmp", "threads", "io", "samples"];
/** With this launcher the program gets tracerun's words, and runs untraced. */
const WITHOUT_TRACERUN = "./started state";

/** @param {Partial<RunForm>} form */
function formOf(form) {
    return JSON.stringify({ launcher: "", program: "", folder: "", collectors: DEFAULTS, ...form });
}

/**
 * Posts as the server's own page does.
 * @param {Server} server
 * @param {string} path
 * @param {string} body
 */
async function post(server, path, body) {
    const options = { method: "POST", headers: { origin: server.url.origin } };
    const { status, text } = await answerTo(server, path + server.url.search, options, body);
    assert.equal(status, 200, text);
    return /** @type {RunPlan} */ (unpack(text));
}

/** @param {StartedRun} run */
function outputOf(run) {
    return Buffer.from(run.output.bytes, "base64").toString();
}

/**
 * Waits until the latest run is as `isReady` wants it, by default until it has ended.
 * @param {Server} server
 * @param {(run: StartedRun) => unknown} isReady
 */
function latest(server, isReady = (run) => run.ending) {
    return until(async () => {
        const { run } = await get(server, "/run");
        return run && isReady(run) ? run : null;
    });
}

/**
 * @param {Server} server
 * @param {Partial<RunForm>} form
 * @param {(run: StartedRun) => unknown} [isReady]
 */
async function start(server, form, isReady) {
    assert.equal((await post(server, "/run/start", formOf(form))).problem, null);
    return latest(server, isReady);
}

/**
 * Starts a program that waits, and returns its run and the process that it names.
 * @param {Server} server
 * @param {"wait" | "resist"} how
 */
async function startWaiting(server, how) {
    const run = await start(server, { program: `./started ${how}` }, (each) =>
        /process \d+\n/.test(outputOf(each)),
    );
    return { run, pid: Number(outputOf(run).match(/process (\d+)/)?.[1]) };
}

/** @param {number} pid */
function isAlive(pid) {
    try {
        return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z");
    } catch {
        return false;
    }
}

/** @param {Server} server */
async function testWithoutOption(server) {
    const options = { method: "POST", headers: { origin: server.url.origin } };
    const form = formOf({ program: "touch mark" });

    assert.doesNotMatch(server.said, /Runs are allowed/);
    for (const path of ["/run/start", "/run/plan", "/run/stop"])
        assert.equal(await statusOf(server, path + server.url.search, options, form), 403);
    assert.equal(await statusOf(server, `/run${server.url.search}`), 403);
    assert.deepEqual([existsSync("mark"), readdirSync(FOLDER.folder)], [false, []]);
}

/** @param {Server} server */
async function testGuards(server) {
    const { origin, search, port } = server.url;
    const form = formOf({ program: "touch mark" });
    /** @type {[status: number, search: string, method: string, headers: Record<string, string>][]} */
    const refused = [
        [403, "", "POST", { origin }],
        [403, `${search}0`, "POST", { origin }],
        [405, `${search}&program=touch+mark`, "GET", { origin }],
        [405, search, "PUT", { origin }],
        [403, search, "POST", {}],
        [403, search, "POST", { origin: "null" }],
        [403, search, "POST", { origin: "http://example.test" }],
        [403, search, "POST", { origin: `${origin}0` }],
        [403, search, "POST", { origin: "http://127.0.0.1" }],
        [403, search, "POST", { origin: `http://localhost:${port}` }],
        [403, search, "POST", { origin: `http://a.test:${port}`, host: `a.test:${port}` }],
        [411, search, "POST", { origin, "transfer-encoding": "chunked" }],
        [413, search, "POST", { origin, "content-length": "32769" }],
    ];

    assert.match(server.said, /whoever has this address can start any program as /);
    for (const path of ["/run/start", "/run/stop"]) {
        for (const [status, query, method, headers] of refused) {
            const body = method === "GET" ? undefined : form;
            const got = await statusOf(server, path + query, { method, headers }, body);
            assert.equal(got, status, `${method} ${path}${query} ${JSON.stringify(headers)}`);
        }
        for (const body of ["", "{", "[]", formOf({ program: "touch mark", collectors: ["x"] })]) {
            const options = { method: "POST", headers: { origin } };
            assert.equal(await statusOf(server, path + search, options, body), 400, body);
        }
    }
    assert.equal(await statusOf(server, "/run"), 403);
    assert.deepEqual([(await get(server, "/run")).run, existsSync("mark")], [null, false]);

    /* The same form does start a run through a tunnel, which has another port. */
    const headers = { origin: "http://localhost:9000", host: "localhost:9000" };
    assert.equal(
        await statusOf(server, `/run/start${search}`, { method: "POST", headers }, form),
        200,
    );
    await latest(server);
    assert.ok(existsSync("mark"));
}

/** @param {Server} server */
async function testWords(server) {
    const typed = String.raw`$HOME ; touch no | * ~ >no $(id) 'a  b' "c \"d\" \n" e\ f '' it\'s é`;
    const words = ["$HOME", ";", "touch", "no", "|", "*", "~", ">no", "$(id)", "a  b"];
    const expected = [...words, 'c "d" \\n', "e f", "", "it's", "é"].map((word) => `[${word}]\n`);
    const launcher = "env TPROF_QUIET=1";
    const run = await start(server, {
        launcher,
        program: `../started words ${typed}`,
        folder: "a folder",
    });

    assert.equal(outputOf(run), expected.join(""));
    assert.deepEqual([run.ending, run.result], [{ exit_status: 0, signal: null }, "started-1"]);
    assert.equal(shell(run.line), expected.join(""));
    assert.ok(!existsSync("a folder/no"));
}

/**
 * Bash is the judge of what typed words mean, where it expands nothing, and of the command line.
 * @param {Server} server
 */
async function testRandomWords(server) {
    const pieces = [
        "a",
        " ",
        "  ",
        "\\ ",
        "\\\\",
        "\\'",
        "''",
        "'$x *\\'",
        `"' \\" \\a"`,
        "é",
        "=",
    ];
    let seed = 19;
    const pick = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
    const [typed, planned] = [[""], [""]];

    for (let i = 0; i < 100; i++) {
        const text = `x ${Array.from({ length: 8 }, pick).join("")}`;
        const { line } = await post(server, "/run/plan", formOf({ program: text }));
        typed.push(`printf '[%s]' ${text}`);
        planned.push(`printf '[%s]' ${line?.split(" -- ")[1]}`);
    }
    assert.equal(shell(planned.join("\necho\n")), shell(typed.join("\necho\n")));
}

/** @param {Server} server */
async function testMistakes(server) {
    const before = (await latest(server)).number;
    /** @type {[Partial<RunForm>, RegExp][]} */
    const mistakes = [
        [{ program: "./started 'words" }, /^The program has a ' that is not closed/],
        [{ program: "x", launcher: 'mpirun "-n' }, /^The launcher has a " that is not closed/],
        [{ program: "x \\" }, /ends in a backslash/],
        [{ program: " " }, /Name the program/],
        [{ program: "''" }, /name is empty/],
        [{ program: "OMP_NUM_THREADS=2 x" }, /as in: env OMP_NUM_THREADS=2$/],
        [{ program: "x", folder: "~/runs" }, /No such file.*without ~/],
        [{ program: "x", folder: "started" }, /Not a directory/],
    ];
    for (const [form, sentence] of mistakes)
        assert.match(String((await post(server, "/run/start", formOf(form))).problem), sentence);
    assert.equal((await latest(server)).number, before);

    const missing = await start(server, { launcher: "no-such-launcher", program: "gone" });
    assert.match(outputOf(missing), /cannot run no-such-launcher: No such file/);
    assert.deepEqual([missing.ending?.exit_status, missing.result], [127, null]);
    assert.ok(!existsSync(`${FOLDER.folder}/gone-1`));
}

/** @param {Server} server */
async function testNoShell(server) {
    shell("echo 'touch ran' >plain; chmod +x plain");
    for (const form of [{ program: "./plain" }, { launcher: "./plain", program: "true" }]) {
        const run = await start(server, form);
        assert.match(outputOf(run), /cannot run .\/plain: Exec format error; a script needs/);
        assert.deepEqual([run.ending?.exit_status, existsSync("ran")], [126, false]);
    }
    shell("tracerun -q -o plain-result ./plain; test -e ran");
}

/** @param {Server} server */
async function testBoundedOutput(server) {
    const lines = 40000;
    const run = await start(server, { launcher: `./started flood ${lines}`, program: "x" });
    const dropped = 8 * lines - 256 * 1024;
    const kept = Array.from({ length: lines }, (_, i) => `${String(i).padStart(7, "0")}\n`);

    assert.deepEqual([run.output.dropped, run.output.from], [dropped, dropped]);
    assert.equal(outputOf(run), kept.join("").slice(dropped));
    const rest = await get(server, "/run", `number=${run.number}&from=${8 * (lines - 1)}`);
    assert.equal(rest.run && outputOf(rest.run), kept[lines - 1]);
}

/** @param {Server} server */
async function testStopping(server) {
    const stop = (/** @type {number} */ number) =>
        post(server, "/run/stop", JSON.stringify({ number }));
    const { run, pid } = await startWaiting(server, "resist");
    const second = await post(server, "/run/start", formOf({ program: "true" }));

    assert.match(String(second.problem), /Another run is still going/);
    await stop(run.number - 1);
    assert.equal((await get(server, "/run")).run?.was_stopped, false);

    const parent = Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(" ")[3]);
    await stop(run.number);
    await until(() => !isAlive(parent));
    await stop(run.number);

    const ended = await latest(server);
    assert.deepEqual([ended.was_stopped, ended.ending?.signal], [true, "15 (Terminated)"]);
    assert.ok(!isAlive(pid));
    assert.equal(report(`info '${FOLDER.folder}/${ended.result}'`).state, "died");
}

/** @param {Server} server has slow_disk.c preloaded */
async function testSlowPage(server) {
    shell(`cp -r results/slow '${FOLDER.folder}'`);
    const page = statusOf(server, `/${server.url.search}&result=slow`);

    await until(() => existsSync("held"));
    try {
        await start(server, { program: "true" });
        assert.equal(await statusOf(server, `/${server.url.search}&view=run`), 200);
    } finally {
        shell("rmdir held");
    }
    assert.equal(await page, 200);
}

/** @param {Server} server */
async function testWithPassphrase(server) {
    const { origin } = server.url;
    const form = formOf({ launcher: WITHOUT_TRACERUN, program: "x", folder: "." });
    const status = (/** @type {string | null} */ auth, /** @type {string} */ from) =>
        statusOf(server, "/run/start", { method: "POST", auth, headers: { origin: from } }, form);

    assert.match(server.said, /whoever has the passphrase can start any program/);
    assert.equal(await status(null, origin), 401);
    assert.equal(await status("me:secret", "http://localhost:9000"), 403);
    assert.equal(await status("me:secret", origin), 200);

    const run = await until(async () => {
        const { text } = await answerTo(server, "/run", { auth: "me:secret" });
        const answer = /** @type {{run: StartedRun}} */ (unpack(text));
        return answer.run.ending && answer.run;
    });
    assert.equal(
        outputOf(run),
        "blocks 0, ignores 0, files 0, input -1, passphrase unset, in web\n",
    );
}

/** @param {"SIGINT" | "SIGKILL"} signal */
async function testEndOfServer(signal) {
    let pid = 0;
    const use = async (/** @type {Server} */ server) => {
        pid = (await startWaiting(server, "wait")).pid;
        assert.ok(isAlive(pid));
        if (signal === "SIGKILL") server.child.kill(signal);
    };
    await withServer("tprof", ["--allow-runs"], use, FOLDER);
    if (signal === "SIGKILL") await until(() => !isAlive(pid));
    assert.ok(!isAlive(pid));
}

/**
 * @param {Server} server
 * @param {DeclaredTypes} types
 */
async function testOneServer(server, types) {
    await test("no run starts without the token, a POST and the page's origin", () =>
        testGuards(server));
    await test("shell characters arrive as text, also from the command line", () =>
        testWords(server));
    await test("typed words and the command line mean what they mean to bash", () =>
        testRandomWords(server));
    await test("a mistake in the form gets its sentence", () => testMistakes(server));
    await test("a file without #! is not handed to a shell", () => testNoShell(server));
    await test("only the end of much output is kept", () => testBoundedOutput(server));
    await test("one run goes at a time, and stops gently and then firmly", () =>
        testStopping(server));
    await test("a run has its declared type", async () =>
        types.check(["serverRoutes", "/run", "answer"], { run: await latest(server) }));
}

/**
 * @param {Browser} browser
 * @param {DeclaredTypes} types
 */
export async function testRuns(browser, types) {
    shell(`mkdir '${FOLDER.folder}' 'a folder' beside
        cp '${SANITIZED}' ${TPROF}
        ln -s "$(command -v tracerun)" beside
        cc -D_GNU_SOURCE "$SRC/test/web/programs/started.c" -o started
        cc -D_GNU_SOURCE -shared -fPIC "$SRC/test/web/programs/slow_disk.c" -o slow_disk.so -ldl`);
    await test("no run starts without --allow-runs", () =>
        withServer(SANITIZED, [], testWithoutOption, FOLDER));
    await withServer(TPROF, ["--allow-runs"], (server) => testOneServer(server, types), FOLDER);
    await test("a passphrase guards runs, which inherit nothing of the server", () =>
        withServer("tprof", ["--allow-runs"], testWithPassphrase, {
            ...FOLDER,
            variables: { TPROF_PASSPHRASE: "secret" },
        }));
    await test("a run is followed while a page is being read", () =>
        withServer("tprof", ["--allow-runs"], testSlowPage, {
            ...FOLDER,
            variables: { LD_PRELOAD: `${process.cwd()}/slow_disk.so` },
        }));
    await test("a run ends with the server", () => testEndOfServer("SIGINT"));
    await test("a run ends with a server that is killed", () => testEndOfServer("SIGKILL"));
    await withServer("tprof", ["--allow-runs"], (server) => testRunPage(browser, server), FOLDER);
}
