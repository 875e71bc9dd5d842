import { gunzipSync } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { ConfigError } from './config-error';
import { MAX_FILE_BYTES, TOO_LARGE } from './limits';

export interface ConfigFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}

export const NOT_TEXT = 'it is neither UTF-8 text nor UTF-16 with a byte order mark';

function decompress({ path, bytes }: ConfigFile): Uint8Array {
  if (bytes.length > MAX_FILE_BYTES) throw new ConfigError(path, null, `the file is ${TOO_LARGE}`);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES });
  } catch (error) {
    const tooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    const reason = tooLarge
      ? `once decompressed, it is ${TOO_LARGE}`
      : 'its gzip data is cut short or corrupt';
    throw new ConfigError(path, null, reason);
  }
}

/** The text of a file that may be gzipped, in an encoding that Go takes, with `\n` line ends. */
export function decode(file: ConfigFile): string {
  const bytes = decompress(file);
  let text: string | null;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    text = null;
  }
  if (text === null || text.includes('\0')) {
    throw new ConfigError(file.path, null, NOT_TEXT);
  }
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
