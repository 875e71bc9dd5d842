import { InputError } from '@/lib/domain/input-error';
import type { Audience } from '@/lib/domain/visibility';
import { Instance } from '@/lib/instance/instance';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import { openFeeds } from './feeds';
import type { Flags } from './flags';
import { demoLines, screenOf, textOf } from './terminal';

function audienceOf({ showHidden, hiddenOnly, tenantId: tenants = [] }: Flags): Audience {
  if ([showHidden, hiddenOnly, tenants.length > 0].filter(Boolean).length > 1) {
    throw new InputError('--show-hidden, --hidden-only and --tenant-id exclude each other. Give one.');
  }
  if (tenants.length > 0) return { kind: 'tenants', tenants };
  return { kind: showHidden ? 'show-hidden' : hiddenOnly ? 'hidden-only' : 'public' };
}

export async function openInstance(flags: Flags, onFault: (error: unknown) => void): Promise<Instance> {
  const audience = audienceOf(flags);
  const { deckUrl, linkToConfig, ...feeds } = await openFeeds(flags);
  const instance = new Instance({
    ...feeds,
    settings: { name: flags.name ?? null, audience, deckUrl, linkToConfig },
    at: flags.at,
    onFault,
  });
  instance.start();
  return instance;
}

/** Opens the instance, and waits for its first full view and the check of its config. A failure ends the wait. */
export async function readyInstance(flags: Flags): Promise<Instance> {
  const instance = await openInstance(flags, (error) => {
    throw error;
  });
  // This comes before any answer, as "not found" in the demo says nothing of a real job.
  if (instance.identity().kind === 'demo') process.stderr.write(textOf(demoLines(screenOf(process.stderr))));
  await new Promise<void>((resolve, reject) => {
    const checkHealth = (): void => {
      const { ready, checked, sourceError, configError } = instance.health();
      const failure = sourceError ?? configError;
      if (ready && checked) resolve();
      else if (!ready && failure) reject(new InputError(failure));
    };
    instance.subscribe(checkHealth);
    checkHealth();
  });
  return instance;
}

/** One snapshot, whose answers wait for all their forecasts. */
export async function readOnce(flags: Flags): Promise<VisibleProw> {
  const instance = await readyInstance(flags);
  instance.freeze();
  return new VisibleProw(await instance.snapshot(), Infinity);
}
