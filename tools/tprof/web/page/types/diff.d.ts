/* The keys of tprof diff. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        diff: {
            /** Both runs have the same figures. */
            data: {
                before: Record<string, string | number | null>;
                after: Record<string, string | number | null>;
            };
            tables: { functions: { name: string; change_s: number } };
        };
    }
}
