/* The keys of tprof course. */

/* Only a file with an import or an export can add to another module. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        course: {
            tables: {
                slices: {
                    from_s: number;
                    to_s: number;
                    mpi_s: number | null;
                    openmp_s: number | null;
                    io_s: number | null;
                    other_s: number | null;
                    paused_s: number | null;
                    mpi_min_s: number | null;
                    mpi_min_rank: number | null;
                    mpi_max_s: number | null;
                    mpi_max_rank: number | null;
                    rss_bytes: number | null;
                };
            };
        };
    }
}
