/* The keys of tprof diff. */

export type Change = {
    name: string;
    /** It is null for a new function. */
    before_name: string | null;
    after_total_s: number;
    after_calls?: number;
    change_s: number;
    throttled?: boolean;
};

declare module "tprof/types/report.js" {
    interface Reports {
        diff: {
            /** Both runs have the same figures. */
            data: {
                before: Record<string, string | number | null>;
                after: Record<string, string | number | null>;
            };
            tables: {
                functions: Change;
                sampled: Change;
                setup: { what: string };
            };
        };
    }
}
