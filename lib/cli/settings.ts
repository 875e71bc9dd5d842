import type { CheckInputs } from '@/lib/check/inputs';
import { InputError } from '@/lib/domain/input-error';
import type { Audience } from '@/lib/domain/visibility';
import type { Settings } from '@/lib/instance/snapshot';
import { commitLinker, configLinker } from './config-links';
import type { Flags } from './flags';

export function audienceOf({ showHidden, hiddenOnly, tenantId: tenants = [] }: Flags): Audience {
  if ([showHidden, hiddenOnly, tenants.length > 0].filter(Boolean).length > 1) {
    throw new InputError('--show-hidden, --hidden-only and --tenant-id exclude each other. Give one.');
  }
  if (tenants.length > 0) return { kind: 'tenants', tenants };
  return { kind: showHidden ? 'show-hidden' : hiddenOnly ? 'hidden-only' : 'public' };
}

/** All that the settings are made from. It is plain data, so that the simulation thread can make the same. */
export interface SettingsInputs {
  readonly flags: Flags;
  readonly inputs: CheckInputs | null;
  readonly deckUrl: string | null;
}

export const settingsOf = ({ flags, inputs, deckUrl }: SettingsInputs): Settings => ({
  name: flags.name ?? null,
  audience: audienceOf(flags),
  deckUrl,
  linkToConfig: configLinker(flags, inputs),
  linkToCommit: commitLinker(flags),
});
