export const LINE_TABS = [
  { id: 'now', title: 'Now' },
  { id: 'history', title: 'History' },
  { id: 'plan', title: 'Plan' },
  { id: 'config', title: 'Config' },
] as const;

export type LineTab = (typeof LINE_TABS)[number]['id'];

/** A link with no `tab` opens the tab that its other parameters belong to. */
const IMPLIED_TABS: readonly (readonly [parameter: string, tab: LineTab])[] = [
  ['capacity', 'plan'],
  ['maintenance', 'plan'],
  ['p90', 'plan'],
  ['ahead', 'plan'],
  ['hours', 'history'],
  ['membersOffset', 'config'],
];

export function lineTabOf(parameter: (name: string) => string | null): LineTab {
  const named = LINE_TABS.find(({ id }) => id === parameter('tab'));
  return named?.id ?? IMPLIED_TABS.find(([name]) => parameter(name) !== null)?.[1] ?? 'now';
}
