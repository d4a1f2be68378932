/* measure.js FILE: prints the seconds until the page shows its overview, the seconds until it
 * shows its timeline, and the milliseconds of the median and the slowest step of a zoom. */
import { pathToFileURL } from "node:url";
import { launch, Visit } from "../../test/web/browser.js";

const ZOOM_STEPS = 40;

/** Runs in the page. Each step lasts until its frame is drawn. */
async function zoom(/** @type {number} */ steps) {
    const canvas = /** @type {HTMLElement} */ (document.querySelector(".timeline canvas"));
    const times = [];
    for (let step = 0; step < steps; step++) {
        const start = performance.now();
        const deltaY = step < steps / 2 ? -100 : 100;
        canvas.dispatchEvent(new WheelEvent("wheel", { deltaY, clientX: 700, clientY: 400 }));
        await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
}

const browser = await launch();
const visit = await Visit.start(browser, pathToFileURL(process.argv[2]).href);
const start = performance.now();
await visit.load("overview");
const shown = performance.now();
await visit.tab("timeline");
const drawn = performance.now();
const steps = await visit.page.evaluate(zoom, ZOOM_STEPS);

console.log(
    (shown - start) / 1000,
    (drawn - shown) / 1000,
    steps[ZOOM_STEPS / 2],
    steps[ZOOM_STEPS - 1],
);
await visit.end();
await browser.close();
