import { ConfigError } from '@/lib/config/config-error';
import { MAX_ENTRIES, MAX_FILE_BYTES } from '@/lib/config/limits';
import { mergeConfig } from '@/lib/config/merge';
import { InputError } from '@/lib/domain/input-error';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { count } from '@/lib/domain/words';
import type { Chunks } from '../chunks';
import { decode } from '../list/decode';
import { LIMITS, formatBytes } from '../list/limits';
import { lineSplitter } from '../list/lines';
import { deckAddress } from './address';
import { type Connection, getFromDeck } from './request';
import { TIMING } from './timing';

/** The top-level keys that `ProwConfig` comes from. The rest is mostly job definitions. */
const NEEDED = /^(deck|plank|pod_namespace|prowjob_default_entries|prowjob_namespace|sinker):/;
/** A list under a top-level key has its dashes in column 0 too. */
const TOP_LEVEL_KEY = /^[^\s#-]/;

type OnLine = (line: string) => void;

/** The config that a Deck serves, fetched once. `onLine` sees the whole text. Rejects with an InputError. */
export async function fetchDeckConfig(url: string, tokenFile?: string, onLine?: OnLine): Promise<ProwConfig> {
  return loadConfig({ address: deckAddress(url, tokenFile), timing: TIMING }, onLine);
}

export function loadConfig(connection: Connection, onLine?: OnLine): Promise<ProwConfig> {
  return getFromDeck(connection, '/config', async (body) => {
    const config = parse(await neededSections(body, onLine));
    const queues = [...config.queues.values()].map((queue) => ({ ...queue, definedAt: null, comment: null }));
    return {
      ...config,
      queues: new Map(queues.map((queue) => [queue.name, queue])),
      deckUrl: config.deckUrl ?? connection.address.base,
    };
  });
}

async function neededSections(body: Chunks, onLine?: OnLine): Promise<Buffer> {
  const kept: Buffer[] = [];
  let size = 0;
  let section: string | undefined;
  let hasPlank = false;
  const lines = lineSplitter((line) => {
    onLine?.(line);
    if (TOP_LEVEL_KEY.test(line)) {
      if (line.startsWith('<'))
        throw new InputError('it is an HTML page, perhaps a login page, not a Prow config');
      section = NEEDED.exec(line)?.[1];
      hasPlank ||= section === 'plank';
    }
    if (section === undefined) return;
    size += line.length + 1;
    if (size > MAX_FILE_BYTES || kept.length >= MAX_ENTRIES) {
      throw new InputError(
        `its ${section} section is past the limit of ${formatBytes(MAX_FILE_BYTES)} or ${count(MAX_ENTRIES, 'line')}`,
      );
    }
    kept.push(Buffer.from(`${line}\n`));
  });
  for await (const chunk of decode(body, LIMITS.bytes)) lines.write(chunk);
  lines.end();
  // Deck always writes this section, so without it "no queues" would be a guess.
  if (!hasPlank) throw new InputError('it is not a Prow config, as it has no plank section');
  return Buffer.concat(kept);
}

function parse(bytes: Buffer): ProwConfig {
  try {
    return mergeConfig({ path: 'config', bytes }, []);
  } catch (error) {
    // Its line number counts only the kept sections, and would mislead.
    throw error instanceof ConfigError ? new InputError(error.reason) : error;
  }
}
