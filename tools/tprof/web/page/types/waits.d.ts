/* The keys of tprof waits. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        waits: {
            data: { estimated: boolean };
            tables: {
                waits: { path: string[]; site: string | null; cause_path: string[] };
                kinds: UnnamedColumns;
                causes: { path: string[] };
                critical_path: { name: string };
            };
        };
    }
}
