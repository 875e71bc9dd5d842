/**
 * The demo's jobs follow the clock, and it starts afresh every six hours. Tests therefore see it at one moment, so
 * that they give the same result on any day. Its unit tests cover the other moments.
 */
export const DEMO_TIME = Date.parse('2026-12-01T13:07:30Z');

/** The environment in which Berth's clock stands at that moment, on all of its threads. */
export const AT_DEMO_TIME = { NODE_OPTIONS: `--import=data:text/javascript,Date.now=()=>${DEMO_TIME}` };
