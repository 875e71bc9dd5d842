import { getSystemErrorMap } from 'node:util';
import { ConfigError } from '@/lib/config/config-error';
import { messageOf } from '@/lib/domain/input-error';

/** A failure as a clause, such as "no such file or directory", without Node's codes and call names. */
export function causeOf(error: unknown): string {
  if (error instanceof ConfigError) return error.reason;
  const { errno = 0, code } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return 'it is a directory';
  return getSystemErrorMap().get(errno)?.[1] ?? (messageOf(error).trim() || String(code));
}
