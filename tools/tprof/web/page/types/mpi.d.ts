/* The keys of tprof mpi. */
import type { UnnamedColumns } from "tprof/types/report.js";

export type MessageSize = { min_bytes: number; messages: number };

declare module "tprof/types/report.js" {
    interface Reports {
        mpi: {
            tables: {
                calls: UnnamedColumns;
                /* A run has all of these tables if it made an MPI call, and none otherwise. */
                functions?: UnnamedColumns;
                ranks?: { rank: number; share: number | null };
                longest_calls?: UnnamedColumns;
                communicators?: UnnamedColumns;
                collectives?: UnnamedColumns;
                collective_sizes?: UnnamedColumns;
                sizes?: MessageSize;
                matrix?: UnnamedColumns;
                rma_sizes?: MessageSize;
                rma_matrix?: UnnamedColumns;
            };
        };
    }
}
