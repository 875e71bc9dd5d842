import type { Phase } from './progress';

/** Each phase has a shape as well as its colour. An icon cannot read the style sheet, so the colours are repeated. */
const ICONS: Readonly<Record<Phase, { color: string; path: string }>> = {
  waiting: { color: '#e59400', path: 'M16 8v9l6 3' },
  running: { color: '#2a7de1', path: 'M13 10v12l9-6z' },
  passed: { color: '#36a14a', path: 'm9 17 5 5 9-11' },
  failed: { color: '#e0443e', path: 'm10 10 12 12m0-12L10 22' },
  aborted: { color: '#7b8190', path: 'M9 16h14' },
};

/** A data URL, which the content security policy allows for images. */
export function tabIcon(phase: Phase): string {
  const { color, path } = ICONS[phase];
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="16" cy="16" r="16" fill="${color}"/>` +
    `<path d="${path}" fill="none" stroke="#fff" stroke-width="4" stroke-linecap="round" stroke-linejoin="round"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
