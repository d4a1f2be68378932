/* The keys of tprof snapshot. */

/* Only a file with an import or an export can add to another module. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        snapshot: {
            data: {
                /** What the snapshot says of a run without advice, or else null. */
                verdict: string | null;
                efficiency: { parallel: number | null };
            };
            tables: {
                advice: {
                    gain_s: number | null;
                    text: string;
                    function: string | null;
                    command: string;
                };
                not_examined: { what: string; why: string };
                binding: { rank: number; thread: number; host: string | null; cpus: string | null };
            };
        };
    }
}
