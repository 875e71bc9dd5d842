import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';

const SOURCE_FOLDERS = ['app', 'components', 'lib', 'public', 'demo', 'scripts'];
/** Of the files at the top, only those that can be a tool's config count, so that a saved list there does not. */
const CONFIG_FILE = /^(package(-lock)?\.json|tsconfig.*\.json|.*\.config\.[cm]?[jt]s|\.env.*|\..*rc.*)$/;

/** A hash of all that the build reads, so that an unchanged checkout is not built again. */
export function sourceDigest(root: string, basePath: string): string {
  const files = [
    ...readdirSync(root, { withFileTypes: true }).filter(({ name }) => CONFIG_FILE.test(name)),
    ...SOURCE_FOLDERS.flatMap((name) =>
      readdirSync(join(root, name), { recursive: true, withFileTypes: true }),
    ),
  ]
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.test.ts'))
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
  const hash = createHash('sha256').update(basePath);
  for (const file of files.sort()) hash.update(file).update(readFileSync(join(root, file)));
  return hash.digest('hex');
}
