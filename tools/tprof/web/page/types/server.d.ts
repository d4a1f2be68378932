/* The types of the server's own page. */

export interface ListedResult {
    name: string;
    /** Seconds since 1970. */
    changed: number;
    finished: boolean;
}

/** The part "index" of the server's list of results. */
export interface ListIndex {
    folder: string;
    results: ListedResult[];
}
