/* The keys of tprof gpu. */
export {};

declare module "tprof/types/report.js" {
    interface Reports {
        gpu: {
            tables: { kernels: { name: string } };
        };
    }
}
