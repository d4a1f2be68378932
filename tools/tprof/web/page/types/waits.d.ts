/* The keys of tprof waits. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        waits: {
            tables: {
                waits: UnnamedColumns;
                kinds: UnnamedColumns;
                causes: UnnamedColumns;
                critical_path: { name: string };
            };
        };
    }
}
