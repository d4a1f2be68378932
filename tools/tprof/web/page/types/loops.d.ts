/* The keys of tprof loops. */

/** A loop without debug information has no file and no lines. */
export type Loop = {
    function: string;
    file: string | null;
    first_line: number | null;
    last_line: number | null;
    self_s: number;
    vector_bits: number | null;
    verdict: string | null;
    innermost: boolean;
};

declare module "tprof/types/report.js" {
    interface Reports {
        loops: { tables: { loops: Loop } };
    }
}
