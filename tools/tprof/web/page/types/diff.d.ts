/* The keys of tprof diff. */

export type Change = {
    name: string;
    /** It is null for a new function. */
    before_name: string | null;
    /** It is null for one that is gone. */
    after_name: string | null;
    change_s: number;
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
                functions: Change & { throttled: boolean };
                sampled: Change;
                setup: { what: string };
            };
        };
    }
}
