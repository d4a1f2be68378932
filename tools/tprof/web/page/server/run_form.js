/* The form of a new run. The server splits its words, and says what command they make. */
import { fill, h } from "tprof/dom.js";
import { sentenceOf } from "tprof/format.js";
import { post } from "tprof/server/requests.js";
import { card } from "tprof/widgets/cards.js";

/** @import { RunChoices, RunForm, RunPlan } from "tprof/types/server.js" */

/**
 * @param {string} value
 * @param {string} placeholder
 */
function textBox(value, placeholder) {
    return h("input", { value, placeholder, spellcheck: "false", autocapitalize: "off" });
}

/**
 * @param {string} title
 * @param {HTMLElement} box
 */
function field(title, box) {
    return h("label", { class: "field" }, h("span", {}, title), box);
}

export class RunFormWidget {
    /**
     * @param {RunChoices} choices
     * @param {RunForm | undefined} last the form of the latest run
     * @param {() => Promise<void>} started
     */
    constructor(choices, last, started) {
        this.started = started;
        /** Counts the questions to the server, so that a slow answer does not replace a later one. */
        this.questions = 0;
        this.isBusy = false;
        this.launcher = textBox(last?.launcher ?? "", "none, or such as mpirun -n 4");
        this.program = textBox(last?.program ?? "", "./program --input 'my file'");
        this.folder = textBox(last?.folder ?? choices.folder, choices.folder);
        this.collectors = choices.collectors.map(({ name, is_default }) => {
            const checked = last?.collectors.includes(name) ?? is_default;
            return h("input", { type: "checkbox", value: name, checked });
        });
        this.line = h("pre", { class: "command", "data-line": true });
        this.problem = h("p", { class: "problem", role: "status" });
        this.button = h("button", { class: "primary" }, "Start");

        const ticks = choices.collectors.map(({ name, help }, i) =>
            h(
                "label",
                {},
                this.collectors[i],
                h("span", { class: "collector" }, name),
                h("span", { class: "hint" }, help),
            ),
        );
        const form = h(
            "form",
            { class: "run-form" },
            field("Launcher", this.launcher),
            field("Program and arguments", this.program),
            field("Folder to run in", this.folder),
            h("fieldset", {}, h("legend", {}, "Collectors"), h("div", {}, ticks)),
            h("div", { class: "field full-row" }, h("span", {}, "The same in a shell"), this.line),
            h("div", { class: "actions full-row" }, this.button, this.problem),
        );
        form.addEventListener("input", () => this.preview());
        form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.start();
        });
        const hint =
            "Put quotes around a word that has spaces. No shell reads the words, so $HOME, *, ~, " +
            "| and > reach the program as they are.";
        this.element = card("Start a run", { hint, id: "form" }, form);
    }

    /**
     * @param {"/run/plan" | "/run/start"} path
     * @returns {Promise<RunPlan>}
     */
    send(path) {
        return post(path, {
            launcher: this.launcher.value,
            program: this.program.value,
            folder: this.folder.value,
            collectors: this.collectors.filter((box) => box.checked).map((box) => box.value),
        }).catch((/** @type {unknown} */ error) => ({ line: null, problem: sentenceOf(error) }));
    }

    /** @param {RunPlan} plan */
    show({ line, problem }) {
        fill(this.line, line);
        fill(this.problem, problem);
    }

    async preview() {
        const question = ++this.questions;
        const isEmpty = this.program.value.trim() === "";
        const plan = isEmpty ? { line: null, problem: null } : await this.send("/run/plan");
        if (question === this.questions) this.show(plan);
    }

    async start() {
        this.questions++;
        this.button.disabled = true;
        const plan = await this.send("/run/start");
        this.show(plan);
        if (plan.problem === null) await this.started();
        this.button.disabled = this.isBusy;
    }

    /** @param {boolean} isBusy whether a run is going, so that no other can start */
    setBusy(isBusy) {
        /* The next result has another name. */
        if (isBusy !== this.isBusy) this.preview();
        this.isBusy = this.button.disabled = isBusy;
    }
}
