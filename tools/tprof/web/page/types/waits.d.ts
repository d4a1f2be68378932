/* The keys of tprof waits. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        waits: {
            data: { estimated: boolean };
            tables: {
                waits: UnnamedColumns;
                kinds: UnnamedColumns;
                causes: UnnamedColumns;
                critical_path: { name: string };
            };
        };
    }
}
