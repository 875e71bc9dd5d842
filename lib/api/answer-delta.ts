import { type Delta, create } from 'jsondiffpatch';

const deltas = create({
  // Rows are matched by what they are about, so a row that moves is not sent again.
  objectHash: (row, index) => {
    const { id, key, value } = row as Record<string, unknown>;
    return String(id ?? key ?? value ?? `#${index}`);
  },
  omitRemovedValues: true,
});

/** What turns one answer into another, in jsondiffpatch's format. Undefined if they are equal. */
export const deltaBetween = (before: unknown, after: unknown): unknown => deltas.diff(before, after);

export const withDelta = (before: unknown, delta: unknown): unknown =>
  deltas.patch(structuredClone(before), delta as Delta);
