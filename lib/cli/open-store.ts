import type { Board, Settings } from '@/lib/board/board';
import { BoardStore } from '@/lib/board/store';
import { InputError } from '@/lib/domain/input-error';
import type { Audience } from '@/lib/domain/visibility';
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

export async function openStore(flags: Flags, onFault: (error: unknown) => void): Promise<BoardStore> {
  const audience = audienceOf(flags);
  const { deckUrl, linkToConfig, ...feeds } = await openFeeds(flags);
  const settings: Settings = { audience, deckUrl, linkToConfig };
  const store = new BoardStore({ ...feeds, settings, at: flags.at, onFault });
  store.start();
  return store;
}

/** Opens the store and waits for its first full view. The first failure ends the wait. */
export async function readyStore(flags: Flags): Promise<BoardStore> {
  const store = await openStore(flags, (error) => {
    throw error;
  });
  // Before any answer, as "not found" in the demo says nothing of a real job.
  if (store.identity().kind === 'demo') process.stderr.write(textOf(demoLines(screenOf(process.stderr))));
  await new Promise<void>((resolve, reject) => {
    const look = (): void => {
      const { ready, checked, sourceError, configError } = store.health();
      const failure = sourceError ?? configError;
      if (ready && checked) resolve();
      else if (!ready && failure) reject(new InputError(failure));
    };
    store.subscribe(look);
    look();
  });
  return store;
}

/** One board, with every forecast in. */
export async function snapshot(flags: Flags): Promise<Board> {
  const store = await readyStore(flags);
  store.freeze();
  return store.board(undefined, 'all');
}
