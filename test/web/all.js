/* Runs the tests one after the other, in one browser. The arguments name the optional features
 * that were built. */
import assert from "node:assert/strict";
import { launch } from "./browser.js";
import { testCollectors } from "./collectors.js";
import { testDetails } from "./details.js";
import { testFigures } from "./figures.js";
import { testFunctions } from "./functions.js";
import { testLarge } from "./large.js";
import { testLoops } from "./loops.js";
import { testMissing } from "./missing.js";
import { testNames } from "./names.js";
import { testNavigation } from "./navigation.js";
import { testOverview } from "./overview.js";
import { testReport } from "./report.js";
import { testServer } from "./server.js";
import { testShell } from "./shell.js";
import { testSummed } from "./summed.js";
import { shell } from "./support.js";
import { testTimeline } from "./timeline.js";
import { testTypes } from "./types.js";

const features = process.argv.slice(2);
const files = {
    shell: testShell,
    names: testNames,
    report: testReport,
    overview: testOverview,
    functions: testFunctions,
    navigation: testNavigation,
    figures: testFigures,
    timeline: testTimeline,
    collectors: testCollectors,
    large: testLarge,
    summed: testSummed,
    details: testDetails,
    missing: testMissing,
    types: testTypes,
    ...(features.includes("loops") ? { loops: testLoops } : {}),
    ...(features.includes("serve") ? { server: testServer } : {}),
};
const only = process.env.ONLY;

assert.ok(!only || only in files, `ONLY must be one of: ${Object.keys(files).join(" ")}`);
shell(`mkdir results
    cd results
    "$BUILD/test/web/schedule" slow 40
    "$BUILD/test/web/schedule" 'fast & new' 20
    "$BUILD/bench/reading/generate" long 4 1200000`);

const browser = await launch();
try {
    for (const [name, run] of Object.entries(files)) {
        if (!only || only === name) await run(browser, features);
    }
} finally {
    await browser.close();
}
