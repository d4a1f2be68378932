/* Starts Chromium for the tests and the benchmark, and opens pages in it. */
import assert from "node:assert/strict";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** A loaded machine is slow; a test that passes never waits this long. */
const TIMEOUT_MS = 60000;

/** @param {string} path */
function isProgram(path) {
    try {
        accessSync(path, constants.X_OK);
        return true;
    } catch {
        return false;
    }
}

export function launch() {
    const onPath = (process.env.PATH ?? "")
        .split(delimiter)
        .map((folder) => join(folder, "chromium"));
    return chromium.launch({
        executablePath: process.env.CHROMIUM ?? onPath.find(isProgram),
        /* Chromium refuses to run its sandbox as root. */
        chromiumSandbox: process.getuid?.() !== 0,
        args: ["--disable-gpu", "--disable-quic"],
    });
}

/** An open page. Any error, console message, dialog or outside request on it fails the test. */
export class Visit {
    /**
     * @param {Page} page
     * @param {string} address of a file, or of a server that the test started
     */
    constructor(page, address) {
        this.page = page;
        this.address = address;
        /** @type {string[]} */
        this.faults = [];
    }

    /**
     * @param {Browser} browser
     * @param {string} address
     * @param {BrowserContextOptions} options
     */
    static async start(browser, address, options = {}) {
        const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
        const visit = new Visit(page, address);
        const own = address.startsWith("file:") ? address : `${new URL(address).origin}/`;

        page.setDefaultTimeout(TIMEOUT_MS);
        page.on("pageerror", (error) => visit.faults.push(String(error.stack).slice(0, 400)));
        page.on("console", (message) => visit.faults.push(message.text().slice(0, 400)));
        page.on("dialog", (dialog) => visit.faults.push(dialog.message()) && dialog.dismiss());
        await page.route("**", (route) => {
            if (route.request().url().startsWith(own)) return route.continue();
            visit.faults.push(`a request for ${route.request().url()}`);
            return route.abort();
        });
        return visit;
    }

    /**
     * Waits until a view is drawn.
     * @param {string} view
     */
    async shows(view) {
        await this.page.waitForSelector(`main[data-view="${view}"]:not([aria-busy]), .failure`);
        await this.settle();
        assert.deepEqual(await this.page.locator(".failure").allTextContents(), []);
    }

    /** Waits until the canvases are drawn, and asserts that nothing has gone wrong. */
    async settle() {
        await this.page.evaluate(
            () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
        );
        assert.deepEqual(this.faults, []);
    }

    /**
     * Loads the page afresh, as following a link from elsewhere does.
     * @param {string} hash
     * @param {string} view
     */
    async load(hash, view = hash.split("?")[0]) {
        await this.page.goto("about:blank");
        await this.page.goto(`${this.address}#${hash}`);
        await this.shows(view);
    }

    /** @param {string} view */
    async tab(view) {
        await this.page.click(`nav a[href^="#${view}"]`);
        await this.shows(view);
    }

    /**
     * Goes to a view without the mouse, which is quicker and does not scroll.
     * @param {string} view
     */
    async go(view) {
        await this.page.evaluate((hash) => location.assign(hash), `#${view}`);
        await this.shows(view);
    }

    /** The names of the views that have a tab. */
    async views() {
        const links = await this.page.locator("nav a").all();
        const addresses = await Promise.all(links.map((link) => link.getAttribute("href")));
        return addresses.map((address) => String(address).slice(1).split("?")[0]);
    }

    /**
     * The texts of one column of a card's table.
     * @param {string} card
     * @param {string} key
     */
    column(card, key) {
        return this.page.locator(`[data-card="${card}"] td[data-key="${key}"]`).allTextContents();
    }

    /** @param {string} card */
    names(card) {
        return this.page.locator(`[data-card="${card}"] tbody td:first-child`).allTextContents();
    }

    /** @param {string} selector */
    async text(selector) {
        return (await this.page.textContent(selector)) ?? "";
    }

    /**
     * Points along a chart, and returns each tip that appears as its title and its values.
     * @param {string} selector of a canvas
     */
    tips(selector) {
        return this.page.locator(selector).evaluate((canvas) => {
            const { left, right, top } = canvas.getBoundingClientRect();
            /** @type {Map<string, string[]>} */
            const tips = new Map();
            for (let clientX = left; clientX < right; clientX += 5) {
                canvas.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY: top + 50 }));
                const parts = [...document.querySelectorAll(".tip strong, .tip dd")];
                const texts = parts.map((part) => part.textContent ?? "");
                if (texts.length > 0) tips.set(texts[0], texts);
            }
            canvas.dispatchEvent(new MouseEvent("mouseleave"));
            return [...tips.values()];
        });
    }

    /**
     * Waits until the address has a setting, and returns the whole hash.
     * @param {string} part
     */
    async addressHas(part) {
        await this.page.waitForURL((url) => url.hash.includes(part));
        return new URL(this.page.url()).hash.slice(1);
    }

    async end() {
        await this.page.close();
        assert.deepEqual(this.faults, []);
    }
}
