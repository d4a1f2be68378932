/* The keys of tprof gpu. */

/* Only a file with an import or an export can add to another module. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        gpu: {
            tables: { kernels: { name: string } };
        };
    }
}
