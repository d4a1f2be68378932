/* The keys of tprof diff. */

/* Only a file with an import or an export can add to another module. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        diff: {
            /** Both runs have the same figures. */
            data: {
                before: Record<string, string | number | null>;
                after: Record<string, string | number | null>;
            };
            tables: {
                functions: { name: string; change_s: number };
                sampled: { name: string; change_s: number };
                setup: { what: string };
            };
        };
    }
}
