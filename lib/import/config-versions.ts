import { setImmediate } from 'node:timers/promises';
import { collectError } from '@/lib/config/config-error';
import { type ConfigFile, decode } from '@/lib/config/decode';
import { supplementalKeys } from '@/lib/config/load';
import { filesInManifest } from '@/lib/config/manifest';
import { mergeParts, readMain, readSupplemental } from '@/lib/config/merge';
import type { ConfigPart, MainPart } from '@/lib/config/parts';
import { CAPACITIES } from '@/lib/config/queues';
import { lazy } from '@/lib/domain/collections';
import type { ProwConfig } from '@/lib/domain/prow-config';

/** One version of one file, which is parsed only if it is needed. */
interface Version {
  /** The text that the limits can depend on. Null for a file that sets none. */
  readonly limitText: string | null;
  /** Null if the file does not parse. A main file's own part comes first, and then its ConfigMap's other keys. */
  readonly parts: () => ConfigPart[] | null;
}

const MENTIONS_CAPACITIES = new RegExp(CAPACITIES, 'i');
const PLANK_SECTION = /^plank:.*\n(?:(?:[ #].*)?\n)*(?:[ #].*$)?/m;
/** With an alias, a merge key, a second document or a second `plank`, the section alone does not say it all. */
const ALIAS = /(?:[:-] +|[[{,] *|^ *)\*[\w-]/m;
const OTHER_STRUCTURE = /^(?:<<|---|\.\.\.|["'? ]*plank["' ]*:)/im;

function plankText(text: string): string {
  const section = PLANK_SECTION.exec(text)?.[0];
  const plain = section && !ALIAS.test(section) && !/^plank: *[^\s#]/.test(section);
  return plain && !OTHER_STRUCTURE.test(text.replace(section, '').replace(/^---\n/, '')) ? section : text;
}

const textOf = (file: ConfigFile): string => collectError([], '', () => decode(file));

export const mayDefineQueues = (file: ConfigFile): boolean => MENTIONS_CAPACITIES.test(textOf(file));

/** The config files as of one commit. Most commits change no limit, and those cost no parsing. */
export class ConfigVersions {
  private readonly files = new Map<string, Version>();
  private readonly withLimits = new Map<string, Version>();
  /** Grows with each edit that may have changed a limit. */
  limitEdits = 0;

  constructor(
    private readonly mainName: string,
    private readonly suffix: string,
  ) {}

  clear(): void {
    this.files.clear();
    this.withLimits.clear();
    this.limitEdits++;
  }

  /** Null removes the file. */
  set(path: string, bytes: Uint8Array | null): void {
    const version = bytes && this.versionOf({ path, bytes });
    if ((version?.limitText ?? null) !== (this.files.get(path)?.limitText ?? null)) this.limitEdits++;
    if (version) this.files.set(path, version);
    else this.files.delete(path);
    if (version && version.limitText !== null) this.withLimits.set(path, version);
    else this.withLimits.delete(path);
  }

  /** The config from only the files that can set a limit, or null if those do not load. */
  limits(): ProwConfig | null {
    const main = this.withLimits.get(this.mainName);
    if (!main) return null;
    const versions = [main, ...[...this.withLimits.values()].filter((version) => version !== main)];
    const parts = versions.flatMap((version): (ConfigPart | null)[] => version.parts() ?? [null]);
    if (parts.includes(null)) return null;
    return collectError([], null, () => mergeParts(parts[0] as MainPart, parts.slice(1) as ConfigPart[]));
  }

  /** Whether every file loads. There may be thousands, so a server gets to answer in between. */
  async allLoad(signal?: AbortSignal): Promise<boolean> {
    let yieldedAt = performance.now();
    for (const { parts } of this.files.values()) {
      if (!parts()?.every(({ errors }) => errors.length === 0)) return false;
      if (performance.now() - yieldedAt < 10) continue;
      await setImmediate(null, { signal });
      yieldedAt = performance.now();
    }
    return true;
  }

  private versionOf(file: ConfigFile): Version {
    const isMain = file.path === this.mainName;
    const read = (): ConfigPart[] =>
      isMain
        ? [readMain(file), ...supplementalKeys(filesInManifest(file), this.suffix).map(readSupplemental)]
        : [readSupplemental(file)];
    const text = textOf(file);
    return {
      limitText: isMain || MENTIONS_CAPACITIES.test(text) ? plankText(text) : null,
      parts: lazy(() => collectError([], null, read)),
    };
  }
}
