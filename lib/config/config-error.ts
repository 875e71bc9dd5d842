import type { ConfigFailure } from '@/lib/domain/feed';
import { InputError, messageOf } from '@/lib/domain/input-error';

/** A fault in one file. `reason` never quotes the file, because errors reach public pages. */
export class ConfigError extends InputError {
  constructor(
    readonly file: string,
    readonly line: number | null,
    readonly reason: string,
    /** The other paths that `reason` names. */
    readonly otherFiles: readonly string[] = [],
  ) {
    super(`${file}${line === null ? '' : `:${line}`}: ${reason}`);
  }
}

export const toConfigFailure = (error: unknown): ConfigFailure => ({
  message: messageOf(error),
  files: error instanceof ConfigError ? [error.file, ...error.otherFiles] : [],
});

/** A file with this many faults is read no further. */
const MAX_REPORTED = 1000;

/** Runs `read`. If it finds a fault, adds that to `errors` and gives `fallback`, so that one run reports all. */
export function collectError<Value>(errors: ConfigError[], fallback: Value, read: () => Value): Value {
  if (errors.length >= MAX_REPORTED) return fallback;
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    errors.push(error);
    return fallback;
  }
}
