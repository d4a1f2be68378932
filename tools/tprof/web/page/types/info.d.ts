/* The keys of tprof info. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        info: {
            data: {
                command: string | null;
                started: string | null;
                elapsed_s: number;
                rank_count: number;
                thread_count: number;
                host_count: number | null;
                /** The part of the run for which all threads have single events. */
                detail_share: number;
            };
            tables: {
                ranks: {
                    rank: number;
                    state: string | null;
                    exit_status: number | null;
                    host: string | null;
                    cpus: string | null;
                    peak_rss_bytes: number | null;
                };
                positions: UnnamedColumns;
                throttled: { name: string };
                windows: UnnamedColumns;
            };
        };
    }
}
