/* Starts a run, and follows the latest one. The server knows it, so it survives a reload. */
import { button, fill, h } from "tprof/dom.js";
import { seconds, sentenceOf } from "tprof/format.js";
import { Output } from "tprof/server/output.js";
import { get, pageAddress, post } from "tprof/server/requests.js";
import { RunFormWidget } from "tprof/server/run_form.js";
import { card, noDataCard, notice } from "tprof/widgets/cards.js";

/** @import { ListIndex, RunChoices, StartedRun } from "tprof/types/server.js" */

const BUSY_POLL_MS = 400;
/** A run may also be started in another tab. */
const IDLE_POLL_MS = 3000;

/** @param {StartedRun} run */
function stateOf({ ending, was_stopped, elapsed_s, result }) {
    if (!ending)
        return `${was_stopped ? "Stopping" : "Running"} (${Math.floor(elapsed_s)} s so far)`;
    const after = `after ${seconds(elapsed_s)}`;
    const none = result === null ? " It left no result." : "";
    if (ending.signal === null && ending.exit_status === null)
        return `The server lost track of the run ${after}.${none}`;
    const how = ending.signal ? `signal ${ending.signal}` : `exit status ${ending.exit_status}`;
    const verb = was_stopped ? "Stopped" : ending.exit_status === 0 ? "Finished" : "Failed";
    return `${verb} ${after}, with ${how}.${none}`;
}

class RunCard {
    /**
     * @param {StartedRun} run
     * @param {() => void} stop
     */
    constructor({ number, line }, stop) {
        this.number = number;
        this.output = new Output();
        this.state = h("span", { "data-state": true });
        this.stop = button("Stop", stop);
        this.open = h("a", { class: "primary" });
        this.element = card(
            "The latest run",
            { tools: h("div", { class: "actions" }, this.state, this.stop, this.open), id: "run" },
            h("pre", { class: "command" }, line),
            this.output.element,
        );
    }

    /** @param {StartedRun} run */
    show(run) {
        fill(this.state, stateOf(run));
        const hadFocus = document.activeElement === this.stop;
        this.stop.hidden = run.ending !== null;
        this.stop.textContent = run.was_stopped ? "Kill now" : "Stop";
        this.open.hidden = run.result === null;
        this.open.href = pageAddress({ result: run.result ?? "" });
        this.open.textContent = run.ending ? "Open the result" : "Open the result so far";
        this.output.add(run.output, run.ending !== null);
        if (hadFocus && this.stop.hidden) this.open.focus();
    }

    /** What a run was doing is no longer known once its server does not answer. */
    lose() {
        if (!this.stop.hidden) fill(this.state, "Not known");
        this.stop.hidden = true;
    }
}

class RunView {
    /**
     * @param {HTMLElement} main
     * @param {RunChoices} choices
     * @param {StartedRun | null} latest
     */
    constructor(main, choices, latest) {
        this.timer = 0;
        this.polls = 0;
        /** @type {RunCard | null} */
        this.card = null;
        this.trouble = notice();
        this.trouble.hidden = true;
        this.form = new RunFormWidget(choices, latest?.form, async () => {
            await this.poll();
            this.card?.element.scrollIntoView({ block: "nearest" });
        });
        fill(main, this.form.element, this.trouble);
        this.show(latest);
        this.form.preview();
    }

    /** @param {unknown} error */
    complain(error) {
        fill(this.trouble, sentenceOf(error));
        this.trouble.hidden = false;
    }

    /** @param {StartedRun | null} run */
    show(run) {
        if (run?.number !== this.card?.number) {
            this.card?.element.remove();
            this.card = run && new RunCard(run, () => this.stop(run.number));
            if (this.card) this.trouble.after(this.card.element);
        }
        if (run) this.card?.show(run);
        this.form.setBusy(run?.ending === null);
        this.pollLater(run?.ending === null ? BUSY_POLL_MS : IDLE_POLL_MS);
    }

    /** @param {number} delay */
    pollLater(delay) {
        clearTimeout(this.timer);
        this.timer = window.setTimeout(() => this.poll(), delay);
    }

    /** Only the latest question counts, since each asks for what follows the output so far. */
    async poll() {
        const poll = ++this.polls;
        const [number, from] = [this.card?.number ?? 0, this.card?.output.printed ?? 0].map(String);
        try {
            const { run } = await get("/run", { number, from });
            if (poll !== this.polls) return;
            this.trouble.hidden = true;
            this.show(run);
        } catch (error) {
            this.complain(error);
            this.card?.lose();
            this.pollLater(IDLE_POLL_MS);
        }
    }

    /** @param {number} number */
    stop(number) {
        post("/run/stop", { number }).then(
            () => this.poll(),
            (/** @type {unknown} */ error) => this.complain(error),
        );
    }
}

/**
 * @param {HTMLElement} main
 * @param {ListIndex} index
 */
export async function runView(main, { run_choices: choices }) {
    if (choices === null) {
        const how =
            "With this option it does, and then whoever can open this page can start any program as you.";
        fill(main, noDataCard("This server starts no runs", how, "tprof serve --allow-runs"));
        return;
    }
    await get("/run", { number: "0", from: "0" }).then(
        ({ run }) => new RunView(main, choices, run),
        (/** @type {unknown} */ error) => fill(main, notice(sentenceOf(error))),
    );
}
