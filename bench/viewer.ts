import { once } from 'node:events';
import { type ClientRequest, type IncomingMessage, get } from 'node:http';
import { createInterface } from 'node:readline';
import { constants, createGunzip } from 'node:zlib';
import { patch, type Delta } from 'jsondiffpatch';
import { eventsUrl } from '@/components/data/event-stream';
import type { AnswerEvent } from '@/lib/api/change-event';
import { SECOND } from '@/lib/domain/time';

const headers = { 'accept-encoding': 'gzip' };
const PAGE_TIMEOUT_MS = 30 * SECOND;

/** Fetches something to its end. Gives the time that took, or null if it failed. */
export function timedGet(url: string, timeoutMs = PAGE_TIMEOUT_MS): Promise<number | null> {
  const began = performance.now();
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(timeoutMs);
    get(url, { headers, signal, agent: false }, (reply) => {
      reply.resume().on('error', () => resolve(null));
      reply.on('end', () => resolve(reply.statusCode === 200 ? performance.now() - began : null));
    }).on('error', () => resolve(null));
  });
}

/** Holds the stream that a page would. `onAnswer` gets each state of the first of `targets`. */
export async function watch(
  url: string,
  targets: readonly string[],
  onAnswer: (answer: unknown) => void,
  onFailure: () => void,
): Promise<ClientRequest> {
  const request = get(url + eventsUrl(targets), { headers, agent: false }).on('error', onFailure);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const text = response.on('error', onFailure).pipe(createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }));
  let answer: unknown;
  createInterface(text.on('error', onFailure)).on('line', (line) => {
    if (!line.startsWith('data: {"watch"')) return;
    if (!line.slice(0, 40).includes('"status":200')) return onFailure();
    if (!line.startsWith('data: {"watch":0')) return;
    const { body, delta } = JSON.parse(line.slice('data: '.length)) as AnswerEvent;
    onAnswer((answer = body ?? (delta ? patch(answer, delta as Delta) : answer)));
  });
  return request;
}
