import type { ServerResponse } from 'node:http';
import { listenOnLoopback } from './loopback';

export interface StandInPool {
  current: Record<string, number>;
  owner: Record<string, number>;
}

/** Answers as boskos does: a 404 for a type that it lacks, and an empty 200 for a path that it does not know. */
export async function startBoskos(initial: Record<string, StandInPool> = {}) {
  /** A function takes over the reply for its type. */
  const pools = new Map<string, StandInPool | ((reply: ServerResponse) => void)>(Object.entries(initial));
  const requests: string[] = [];
  const server = await listenOnLoopback((request, reply) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://boskos');
    requests.push(`${request.method} ${pathname}`);
    if (pathname !== '/metric') return void reply.end();
    const type = searchParams.get('type') ?? '';
    const pool = pools.get(type);
    if (!pool) reply.writeHead(404).end(`resource type "${type}" does not exist`);
    else if (typeof pool === 'function') pool(reply);
    else reply.end(JSON.stringify({ type, ...pool }));
  });
  return { ...server, pools, requests };
}
