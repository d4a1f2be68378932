/* The keys of tprof snapshot. */

/* Only a file with an import or an export can add to another module. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        snapshot: {
            data: {
                /** This is null if there is no advice, but a part of the run was not recorded. */
                healthy: boolean | null;
                efficiency: { parallel: number | null };
            };
            tables: {
                advice: { gain_s: number; text: string; function: string | null; command: string };
                binding: { rank: number; thread: number; host: string | null; cpus: string | null };
            };
        };
    }
}
