import * as z from 'zod/mini';

/** The longest that an event stream stays silent. */
export const HEARTBEAT_MS = 10_000;

/** The data of a `change` event. It says nothing about any job. */
export const ChangeEvent = z.object({ ready: z.boolean(), stale: z.boolean() });
export type ChangeEvent = z.infer<typeof ChangeEvent>;
