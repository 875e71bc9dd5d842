import { InputError } from '@/lib/domain/input-error';
import type { StoreLocation } from '../location';
import { DAMAGED } from './sqlite';

const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/SQLITE_(CORRUPT|NOTADB)|malformed|not a database/i, DAMAGED],
  [/SQLITE_FULL|ENOSPC|EDQUOT|^53100|disk is full/i, 'the disk is full.'],
  [/SQLITE_IOERR|disk I\/O error/i, 'the file cannot be read or written. The disk may be full.'],
  [/SQLITE_(BUSY|LOCKED)|^55P03|is locked/i, 'another process has it locked.'],
  [/EROFS/, 'the file system is read-only.'],
  [/SQLITE_(READONLY|CANTOPEN)|EACCES|EPERM|Unable to open/i, 'Berth is not allowed to open or write it.'],
  [/ENOTDIR|EEXIST|ENOENT/, 'its folder cannot be made.'],
  [/ECONNREFUSED/, 'the server refuses connections.'],
  [/ENOTFOUND|EAI_AGAIN/, "the server's name is not found."],
  [/^28|SASL/, 'the server refuses the user or the password.'],
  [/^3D000/, 'the server has no such database.'],
  [
    /^57P0|ECONNRESET|EPIPE|terminated|timeout|not queryable/i,
    'the connection to the server was lost or timed out.',
  ],
];

/** Why the store failed, as the end of a sentence. It never holds the password. */
export function causeOf(error: unknown, { kind, address }: StoreLocation): string {
  if (error instanceof InputError) return error.message;
  const { code = '', message = String(error) } = error as { code?: string; message?: string };
  const known = CAUSES.find(([pattern]) => pattern.test(`${code} ${message}`));
  if (known) return known[1];
  const url = kind === 'postgres' ? new URL(address) : null;
  const secrets = [url?.password, url?.searchParams.get('password'), process.env.PGPASSWORD];
  const text = secrets.reduce<string>(
    (rest, secret) => (secret ? rest.replaceAll(secret, '…') : rest),
    message,
  );
  return text.replace(/[^.]$/, '$&.');
}
