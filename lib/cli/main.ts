import { CommanderError } from 'commander';
import { ApiError } from '@/lib/api/api-error';
import { InputError } from '@/lib/domain/input-error';
import { printable } from '@/lib/domain/words';
import { prepareToExit } from './before-exit';
import { createProgram } from './program';
import { withoutPasswords } from './without-passwords';

const EXIT_WAIT_MS = 5000;

function exitCodeOf(error: unknown): number {
  // Commander has already said what is wrong.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof InputError || error instanceof ApiError)) throw error;
  process.stderr.write(`berth: ${printable(withoutPasswords(error.message))}\n`);
  return error instanceof ApiError && error.code === 'not-found' ? 1 : 2;
}

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> =>
  new Promise((resolve) => stream.write('', resolve));

// As in `berth status | head`: the reader has what it wanted, and the exit status still counts.
// A server that threw on a closed stderr would log that there, for ever.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
await Promise.all([flushed(process.stdout), flushed(process.stderr), prepareToExit(EXIT_WAIT_MS)]);
// A feed may still hold a socket open.
process.exit();
