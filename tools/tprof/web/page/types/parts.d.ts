/* The types of the page's parts, and of the server's routes. A part is one piece of JSON that
 * content.c embeds in the page under a name. */
import type { Command } from "tprof/types/report.js";

/** What the index says about one run. */
export interface RunEntry {
    /** The path of the result. */
    result: string;
    /** The options that chose a part of the run. Those that were not given are null or 0. */
    view: { ranks: string | null; from: number; to: number; phase: string | null };
    /** The commands that have nothing to show. */
    empty: Command[];
    /** The notes that every command gives on what the result lacks. */
    gaps: string[];
    /** By this a server knows whether a finished result is still the one that the page shows. */
    fingerprint: string | null;
}

/** The part "index" of a page that shows one run, or compares two. */
export interface RunIndex {
    version: string;
    served: boolean;
    has_source: boolean;
    runs: RunEntry[];
}

/** The parts that a run has besides its commands' reports. A topic's file may add to them. */
export interface RunParts {
    /** The kind of each function that is not the program's own, by its name. */
    kinds: Record<string, string>;
}

/** What the page may ask the server about a run. A topic's file may add to them. */
export interface Routes {}
