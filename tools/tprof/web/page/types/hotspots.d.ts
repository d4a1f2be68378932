/* The keys of tprof hotspots, and the annotated source. */
import type { UnnamedColumns } from "tprof/types/report.js";

/** The lines of one function in one file. The text is null if the file could not be read. */
export interface Source {
    function: string;
    /** The file in which the function begins. */
    defined_in: string | null;
    /** It is a library's function, and these are the lines that call it. */
    calling_lines: boolean;
    file: string;
    /** Why the text is missing or in doubt. */
    note: string | null;
    lines: { line: number; self_s: number; total_s: number; text: string | null }[];
}

declare module "tprof/types/report.js" {
    interface Reports {
        hotspots: {
            data: { left_out: number; sampled_s: number | null };
            tables: {
                functions: { name: string; file: string | null; inlined: boolean };
                lines: {
                    function: string;
                    file: string;
                    line: number;
                    self_s: number;
                    share: number | null;
                };
                modules: UnnamedColumns;
                ranks: UnnamedColumns;
                threads: UnnamedColumns;
                nodes: {
                    name: string;
                    depth: number;
                    self_s: number;
                    total_s: number;
                    share: number | null;
                    inlined: boolean;
                };
            };
        };
    }
}

declare module "tprof/types/parts.js" {
    interface RunParts {
        /** A page has this part only if its index says `has_source`. */
        sources?: Source[];
    }
}
