import { basename, dirname } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { type ConfigError, collectError } from '@/lib/config/config-error';
import { decode } from '@/lib/config/decode';
import { type Location, fileAt, readDiskFile } from '@/lib/config/disk';

/** Whether the `.prowignore` files among a tree's `files` exclude a file. The deepest rule that matches wins. */
export function prowignoreOf(files: readonly Location[], errors: ConfigError[]): (file: Location) => boolean {
  const rules = new Map<string, Ignore>();
  for (const file of files.filter(({ absolute }) => basename(absolute) === '.prowignore')) {
    const patterns = collectError(errors, '', () => decode(readDiskFile(fileAt(file))));
    rules.set(dirname(file.absolute), ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns));
  }
  return ({ absolute }) => {
    for (let end = absolute.length; rules.size > 0 && (end = absolute.lastIndexOf('/', end - 1)) > 0;) {
      const verdict = rules.get(absolute.slice(0, end))?.test(absolute.slice(end + 1));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  };
}
