import { between } from './format';
import type { Context } from './rows';

export interface Notice {
  readonly kind: 'stale' | 'source' | 'config' | 'job-config' | 'past' | 'partial' | 'warning';
  readonly severity: 'error' | 'warning' | 'info';
  readonly title: string;
  readonly detail: string;
}

/** All that a reader must know before trusting an answer: a page's banners, a terminal's warnings. */
export function noticesOf({ now, past, source, config, warnings }: Context): Notice[] {
  const notices: Notice[] = [];
  const add = (kind: Notice['kind'], severity: Notice['severity'], title: string, detail: string): void => {
    notices.push({ kind, severity, title, detail });
  };
  if (source.stale) {
    const age =
      source.observedAt && source.observedAt < now && !past
        ? ` This is what Berth knew ${between(source.observedAt, now)} ago.`
        : '';
    add('stale', 'error', `The data is stale.${age}`, source.error ?? '');
  } else if (source.error) {
    add('source', 'warning', 'The last refresh failed.', source.error);
  }
  if (config.error)
    add('config', 'error', 'The config failed to load, so the last good one is shown.', config.error);
  if (config.jobsError) {
    const title = 'Plank has probably rejected this config, and still enforces the previous one.';
    add('job-config', 'error', title, config.jobsError);
  }
  if (past) {
    const limits = config.limitsInDoubt
      ? 'Berth has no record of the limits of that time, and goes by the nearest that it knows.'
      : 'It is judged by the limits of that time.';
    add('past', 'info', 'This is the past.', `It is rebuilt from timestamps. ${limits}`);
  }
  if (source.partial && source.kind === 'deck') {
    add(
      'partial',
      'info',
      'Partial view.',
      'Deck leaves out hidden jobs, which still hold slots and places in line.',
    );
  }
  for (const warning of warnings) add('warning', 'warning', warning, '');
  return notices;
}
