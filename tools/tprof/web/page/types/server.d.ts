/* The types of the server's own page, and of the routes that it asks. */
import type { ReportJson } from "tprof/types/report.js";

/** The part "index" of the server's own page. */
export interface ListIndex {
    folder: string;
    /** The names of the results. */
    results: string[];
    /** This is null without --allow-runs. */
    run_choices: RunChoices | null;
}

export interface ResultFacts {
    state: "finished" | "running" | "died" | "damaged" | "incomplete" | "unreadable";
    /** Why it is unreadable, or the exit status of a rank that failed. */
    remark: string | null;
    command: string | null;
    ranks: number | null;
    /** Microseconds since 1970. */
    started_us: number | null;
    elapsed_s: number | null;
    /** Whether the report may have a somewhat different elapsed time. */
    is_approximate: boolean;
}

export interface RunChoices {
    folder: string;
    collectors: { name: string; help: string; is_default: boolean }[];
}

/** The form of a new run, as it was typed. */
export interface RunForm {
    launcher: string;
    program: string;
    folder: string;
    collectors: string[];
}

export interface RunPlan {
    /** The command line that does the same in a shell. */
    line: string | null;
    /** Why no run can start. */
    problem: string | null;
}

export interface StartedRun {
    /** It tells one run from another. */
    number: number;
    form: RunForm;
    line: string;
    /** The name of its result, once that exists. */
    result: string | null;
    elapsed_s: number;
    was_stopped: boolean;
    /** This is null while it runs. Both values are null if the server has lost track of it. */
    ending: { exit_status: number | null; signal: string | null } | null;
    /** The first `dropped` bytes are no longer kept. `bytes`, in Base64, begin at the byte `from`. */
    output: { dropped: number; from: number; bytes: string };
}

/** The routes that change nothing. */
export interface ServerRoutes {
    /** A result that has gone gets null. */
    "/facts": { query: { result: string[] }; answer: (ResultFacts | null)[] };
    "/scale": {
        query: { result: string[]; weak: string[]; phase: string[] };
        answer: ReportJson<"scale">;
    };
    "/run": { query: { number: string; from: string }; answer: { run: StartedRun | null } };
}

/** The routes that take a POST. */
export interface ServerPosts {
    "/run/plan": { body: RunForm; answer: RunPlan };
    "/run/start": { body: RunForm; answer: RunPlan };
    "/run/stop": { body: { number: number }; answer: Record<string, never> };
}

declare module "tprof/types/report.js" {
    interface Reports {
        scale: {
            tables: {
                runs: {
                    ranks: number;
                    threads: number;
                    elapsed_s: number;
                    speedup: number | null;
                    ideal_speedup: number;
                    efficiency: number | null;
                    results: string[];
                };
                /** "#2" is the name of the layout, as in "4x2". */
                losses: { "#2": string; ideal_s: number | null; loss_s: number | null };
                functions: { name: string };
            };
        };
    }
}
