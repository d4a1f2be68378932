/* The keys of tprof summary and tprof tree, and the profile's other data. */

export type FunctionTime = {
    name: string;
    exclusive_s: number;
    share: number | null;
    inclusive_s: number;
};

export type TreeNodeRow = {
    name: string;
    depth: number;
    calls: number | null;
    exclusive_s: number;
    inclusive_s: number;
    share: number | null;
    throttled: boolean;
    sampled: boolean;
    estimated: boolean;
};

/** The exclusive time of the largest functions on each rank. */
export interface RankTimes {
    ranks: number[];
    /** A function has one time for each of `ranks`. */
    functions: { name: string; exclusive_s: number[] }[];
    /** The same for the sampled functions. */
    sampled: { name: string; exclusive_s: number[] }[];
}

declare module "tprof/types/report.js" {
    interface Reports {
        summary: {
            tables: {
                functions: FunctionTime & {
                    throttled: boolean;
                    kind: string;
                    file: string | null;
                    line: number | null;
                    min_s: number | null;
                    min_rank: number | null;
                    mean_s: number | null;
                    max_s: number | null;
                    max_rank: number | null;
                };
                sampled: {
                    name: string;
                    self_s: number;
                    share: number | null;
                    file: string | null;
                    line: number | null;
                    max_s: number;
                    max_rank: number;
                };
            };
        };
        tree: { data: { left_out: number }; tables: { merged: TreeNodeRow } };
        /** The first two levels of tprof tree --bottom-up. */
        callers: { tables: { merged: TreeNodeRow } };
    }
}

declare module "tprof/types/parts.js" {
    interface RunParts {
        rank_times: RankTimes;
    }
}
