/* The keys of tprof memory. */

/* Only a file with an import or an export can add to another module. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        memory: {
            tables: {
                /** The highest peak comes first. */
                ranks: { rank: number };
                heap: { rank: number; time_s: number; bytes: number };
            };
        };
    }
}
