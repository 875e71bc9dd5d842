/** For one file, before and after decompression. */
export const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** Keys, list items and blank lines as written. The parser's memory follows this rather than the size. */
export const MAX_ENTRIES = 1_000_000;
/** Keys and values once every alias is expanded. */
export const MAX_EXPANDED_NODES = 2_000_000;
export const MAX_DEPTH = 100;
/** This applies to a file of manifests. Of any other file, only the first document is read. */
export const MAX_DOCUMENTS = 1000;

export const TOO_LARGE = `larger than the limit of ${MAX_FILE_BYTES / 1024 / 1024} MiB`;
export const TOO_DEEP = `nested deeper than the limit of ${MAX_DEPTH} levels`;
