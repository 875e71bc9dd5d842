import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { causeOf } from '@/lib/sources/cause';

/** Files that are taken to be of one Prow, and so are accepted or refused together. */
export interface Input {
  readonly name: string;
  /** True for one file, which may be a pipe and so is read only once. */
  readonly single: boolean;
  readonly files: () => AsyncIterable<FoundFile> | Iterable<FoundFile>;
}

export interface FoundFile {
  readonly path: string;
  /** Why the folder at this path gives no files. */
  readonly failure?: string;
}

const CRIER_FILE = /^prowjob\.json(\.gz)?$/;
const NO_FILES = 'there is no prowjob.json under it. To import saved lists, name the files themselves';

/** Links to folders are not followed, since they can form a loop. */
async function* filesUnder(folder: string): AsyncGenerator<FoundFile> {
  let entries;
  try {
    entries = await readdir(folder, { withFileTypes: true });
  } catch (error) {
    return yield { path: folder, failure: causeOf(error) };
  }
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* filesUnder(path);
    else if (CRIER_FILE.test(entry.name) && (entry.isFile() || entry.isSymbolicLink())) yield { path };
  }
}

async function* filesOfFolder(folder: string): AsyncGenerator<FoundFile> {
  let found = false;
  for await (const file of filesUnder(folder)) {
    found = true;
    yield file;
  }
  if (!found) yield { path: folder, failure: NO_FILES };
}

export const nameOf = (path: string): string => (path === '-' ? 'standard input' : path);

/** Each folder and each list is an input. The `prowjob.json` files that are named one by one make one more. */
export async function inputsAt(paths: readonly string[]): Promise<Input[]> {
  const inputs: Input[] = [];
  const named: FoundFile[] = [];
  for (const path of new Set(paths)) {
    // Whatever is wrong with a path shows when it is read.
    const stats = path === '-' ? null : await stat(path).catch(() => null);
    if (stats?.isDirectory()) inputs.push({ name: path, single: false, files: () => filesOfFolder(path) });
    else if (stats?.isFile() && CRIER_FILE.test(basename(path))) named.push({ path });
    else inputs.push({ name: nameOf(path), single: true, files: () => [{ path }] });
  }
  const [first, ...others] = named;
  if (!first) return inputs;
  const name = others.length > 0 ? `${first.path} and the other prowjob.json files` : first.path;
  return [...inputs, { name, single: false, files: () => named }];
}

export async function countFiles(inputs: readonly Input[]): Promise<number> {
  let total = 0;
  for (const input of inputs) for await (const { failure } of input.files()) total += failure ? 0 : 1;
  return total;
}
