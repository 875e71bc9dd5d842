import type { ConfigFile } from './decode';
import { type InputFile, readFile } from './input-file';

/** Remembers what was made of each file, so that a reload reads only those that changed. */
export class FileCache<Value> {
  private readonly known = new Map<string, { version: string; value: Value }>();

  constructor(private readonly parse: (file: ConfigFile) => Value) {}

  get(file: InputFile): Value {
    const known = this.known.get(file.path);
    if (known?.version === file.version) return known.value;
    const value = this.parse(readFile(file));
    this.known.set(file.path, { version: file.version, value });
    return value;
  }

  keepOnly(files: readonly InputFile[]): void {
    const paths = new Set(files.map(({ path }) => path));
    for (const path of this.known.keys()) if (!paths.has(path)) this.known.delete(path);
  }
}
