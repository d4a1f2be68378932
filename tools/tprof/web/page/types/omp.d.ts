/* The keys of tprof omp. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        omp: {
            tables: {
                regions: UnnamedColumns;
                barriers: UnnamedColumns;
                threads: {
                    rank: number;
                    thread: number;
                    barrier_wait_s: number | null;
                    task_wait_s: number | null;
                    lock_wait_s: number | null;
                };
            };
        };
    }
}
