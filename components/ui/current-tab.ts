/** The tab that `?tab=` names, or else the first. The server uses this to choose what to prefetch. */
export function currentTab<Id extends string>(ids: readonly [Id, ...Id[]], given: unknown): Id {
  return ids.find((id) => id === [given].flat()[0]) ?? ids[0];
}
