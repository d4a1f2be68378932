/* The keys of tprof memory. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        memory: {
            tables: {
                /** The highest peak comes first. */
                ranks: { rank: number };
                objects: UnnamedColumns;
                heap: { rank: number; time_s: number; bytes: number };
            };
        };
    }
}
