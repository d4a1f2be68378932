/* The keys of tprof snapshot. */
import type { UnnamedColumns } from "tprof/types/report.js";

declare module "tprof/types/report.js" {
    interface Reports {
        snapshot: {
            data: {
                /** What the snapshot says of a run without advice, or else null. */
                verdict: string | null;
                efficiency: { parallel: number | null };
                thread_count: number;
                acceptable_efficiency: number;
                time_split: { mpi_s: number | null };
                /** Only a run that has not ended normally has this. */
                hang?: { verdict: string; odd_rank: number | null };
            };
            tables: {
                advice: {
                    gain_s: number | null;
                    text: string;
                    function: string | null;
                    command: string;
                    call: string | null;
                };
                time_parts: {
                    part: string;
                    title: string;
                    time_s: number;
                    share: number;
                    estimated: boolean;
                };
                hotspots?: UnnamedColumns;
                places?: {
                    ranks: string;
                    place: string;
                    waits_for: string | null;
                    since_s: number | null;
                    for_s: number | null;
                };
                standing?: {
                    rank: number;
                    thread: number;
                    call: string | null;
                    waits_for: string | null;
                    tag: number | null;
                    communicator: string | null;
                    since_s: number | null;
                    for_s: number | null;
                };
                not_examined: { what: string; why: string };
                binding: { rank: number; thread: number; host: string | null; cpus: string | null };
            };
        };
    }
}
