// How sure a stretch of time is. Each fill takes its colour from a status class on the same element or above it.

/** It has happened. */
export const ELAPSED = 'bg-(--status-accent)';
/** It is forecast. */
export const EXPECTED = 'bg-(--status-accent)/35';
/** The end may fall anywhere in it. */
export const UNCERTAIN =
  'bg-[repeating-linear-gradient(135deg,color-mix(in_srgb,var(--status-accent)_45%,transparent)_0_2px,transparent_2px_5px)]';
/** Nobody can say when it ends. */
export const OPEN_ENDED = 'bg-linear-to-r from-(--status-accent)/45 to-transparent';
