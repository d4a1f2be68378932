/* The keys of tprof hotspots, and the annotated source. */

/** The lines of one function in one file. The text is null if the file could not be read. */
export interface Source {
    function: string;
    file: string;
    /** Why the text is missing or in doubt. */
    note: string | null;
    lines: { line: number; self_s: number; total_s: number; text: string | null }[];
}

declare module "tprof/types/report.js" {
    interface Reports {
        hotspots: {
            tables: {
                functions: { name: string };
                lines: { function: string };
                nodes: { name: string; depth: number; self_s: number; total_s: number };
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
