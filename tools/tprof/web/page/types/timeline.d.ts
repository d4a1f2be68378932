/* The timeline's part of the page, and what it asks the server. */
import type { TimelineJson } from "tprof/timeline/model.js";
import type { FunctionTime } from "tprof/types/profile.js";

declare module "tprof/types/parts.js" {
    interface RunParts {
        timeline: TimelineJson;
    }
    interface Routes {
        /** The timeline between two times in seconds, from the first location to the last. */
        "/timeline": {
            query: { from: string; to: string; first: string; last: string };
            answer: TimelineJson;
        };
        /**
         * The first calls of the functions that have `name` in their name. They begin after `from`
         * seconds, or just then on the location `first` or a later one. Their times are in ticks.
         */
        "/calls": {
            query: { name: string; from: string; first: string };
            answer: { total: number; calls: { location: number; from: number; to: number }[] };
        };
        /** The JSON of tprof summary between two times in seconds. */
        "/profile": {
            query: { from: string; to: string };
            answer: { functions: FunctionTime[]; notes: string[] };
        };
    }
}
