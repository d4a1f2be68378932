/* The keys of tprof loops. */

/** A loop without debug information has no file and no lines. */
export type Loop = {
    function: string;
    file: string | null;
    first_line: number | null;
    last_line: number | null;
    self_s: number;
    total_s: number;
    vector_share: number | null;
    vector_bits: number | null;
    loads: number | null;
    stores: number | null;
    flops: number | null;
    divisions: number | null;
    square_roots: number | null;
    calls: number;
    place: string;
    verdict: string | null;
    innermost: boolean;
};

declare module "tprof/types/report.js" {
    interface Reports {
        loops: { data: { sampled_s: number | null }; tables: { loops: Loop } };
    }
}
