/* The header of a report: what ran, the choice between two runs, and the tabs. */
import { linkToResume, settingsListeners } from "tprof/address.js";
import { fill, h } from "tprof/dom.js";
import { plural, seconds } from "tprof/format.js";
import { pageAddress } from "tprof/server/requests.js";
import { topBar } from "tprof/widgets/top_bar.js";

/** @import { Run } from "tprof/data.js" */
/** @import { Attributes } from "tprof/dom.js" */
/** @import { DataOf } from "tprof/types/report.js" */
/** @import { NamedView } from "tprof/view_list.js" */

/**
 * Makes a link whose address follows the settings.
 * @param {() => string} address
 * @param {Attributes} attributes
 * @param {string} text
 */
function followingLink(address, attributes, text) {
    const link = h("a", { href: address(), ...attributes }, text);
    settingsListeners.add(() => link.setAttribute("href", address()));
    return link;
}

/**
 * @param {Run} run
 * @param {DataOf<"info">} info
 */
function runHeading(run, info) {
    const size = [
        seconds(info.elapsed_s),
        plural(info.rank_count, "rank"),
        plural(info.thread_count, "thread"),
        ...(info.host_count === null ? [] : [plural(info.host_count, "host")]),
        run.entry.result,
    ];
    const command = info.command ?? run.entry.result;
    return h(
        "div",
        { class: "about" },
        h("h1", { title: command }, command),
        h("p", {}, size.join(" · ")),
    );
}

/**
 * @param {Run} run
 * @param {NamedView} view
 */
function runLinks(run, view) {
    const links = ["Before", "After"].map((text, number) => {
        const { result: title } = run.index.runs[number];
        const attributes = { "aria-current": number === run.number && "true", title };
        return followingLink(() => linkToResume(view.name, number), attributes, text);
    });
    return h("div", { class: "choice", role: "group", "aria-label": "Run" }, links);
}

/**
 * @param {HTMLElement} header
 * @param {Run} run
 * @param {DataOf<"info">} info
 * @param {NamedView[]} views
 * @param {NamedView} current
 */
export function drawHeader(header, run, info, views, current) {
    const focused = header.querySelector("a:focus")?.textContent;

    settingsListeners.clear();
    const tabs = views.map(({ name, title, command }) => {
        const style = command && run.isEmpty(command) && "unused";
        const attributes = { class: style, "aria-current": name === current.name && "page" };
        return followingLink(() => linkToResume(name), attributes, title);
    });
    fill(
        header,
        topBar(
            runHeading(run, info),
            run.index.runs.length > 1 && current.name !== "compare" && runLinks(run, current),
            run.index.served && h("a", { href: pageAddress() }, "All results"),
        ),
        h("nav", { "aria-label": "Views" }, tabs),
    );
    const links = [...header.querySelectorAll("a")];
    links.find((link) => link.textContent === focused)?.focus({ preventScroll: true });
    document.title = `${current.title} · ${run.entry.result} · tprof`;
}
