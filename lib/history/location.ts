import { resolve } from 'node:path';
import { InputError } from '@/lib/domain/input-error';

/** Where a store is. `label` is fit to show, and `address` may hold a password. */
export interface StoreLocation {
  readonly kind: 'sqlite' | 'postgres' | 'memory';
  readonly address: string;
  readonly label: string;
}

export const IN_MEMORY: StoreLocation = { kind: 'memory', address: ':memory:', label: 'memory' };

const EXPECTED = "--history takes a SQLite file's path, a postgres:// URL, or off.";

/** No error repeats the text, as it may hold a password. */
export function parseLocation(text: string): StoreLocation {
  if (!/^postgres(ql)?:\/\//i.test(text)) {
    if (/:\/\/|^postgres(ql)?:|^(sqlite|file):|^:memory:$|password=|:[^/]*@/i.test(text))
      throw new InputError(EXPECTED);
    return { kind: 'sqlite', address: resolve(text), label: resolve(text) };
  }
  const url = URL.parse(text);
  // An unescaped / ? or # in a password moves the rest of it into the host, the path or the fragment.
  if (!url || `${url.pathname}${url.hash}`.includes('@') || (!url.username && url.search.includes('@'))) {
    throw new InputError(
      '--history is not a valid postgres:// URL. Percent-encode the password, or give it in PGPASSWORD.',
    );
  }
  return { kind: 'postgres', address: text, label: `postgres://${url.host}${url.pathname}` };
}
