/* Runs the tests one after the other, in one browser. The arguments name the optional parts. */
import { launch } from "./browser.js";
import { testCollectors } from "./collectors.js";
import { testLarge } from "./large.js";
import { testReport } from "./report.js";
import { testServer } from "./server.js";
import { shell } from "./support.js";
import { testTimeline } from "./timeline.js";

const parts = process.argv.slice(2);
const files = {
    report: testReport,
    timeline: testTimeline,
    collectors: testCollectors,
    large: testLarge,
    ...(parts.includes("serve") ? { server: testServer } : {}),
};

shell(`mkdir results && cd results &&
    "$BUILD/test/web/schedule" slow 40 && "$BUILD/test/web/schedule" 'fast & new' 20 &&
    "$BUILD/bench/reading/generate" long 4 1200000`);

const browser = await launch();
try {
    for (const [name, run] of Object.entries(files)) {
        if ((process.env.ONLY ?? name) === name) await run(browser, parts);
    }
} finally {
    await browser.close();
}
