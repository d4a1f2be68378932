/* The keys of tprof io. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        io: {
            tables: {
                files: UnnamedColumns;
                lower_calls: UnnamedColumns;
                sizes: { min_bytes: number; reads: number; writes: number };
                ranks: {
                    rank: number;
                    read_s: number;
                    write_s: number;
                    flush_s: number;
                    metadata_s: number;
                };
            };
        };
    }
}
