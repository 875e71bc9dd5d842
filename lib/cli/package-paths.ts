import { join } from 'node:path';
import type { PagesLocation } from '@/lib/server/pages';

/** `npm run dev` runs the source itself, and the built package is JavaScript. */
const dev = import.meta.filename.endsWith('.ts');
const root = dev ? join(import.meta.dirname, '../..') : import.meta.dirname;

export const DEMO_DIR = join(root, 'demo');

export const PAGES: PagesLocation = { dir: dev ? root : join(root, 'web'), dev };

const workerFile = (name: string): string => join(import.meta.dirname, `${name}.${dev ? 'ts' : 'js'}`);

export const HISTORY_WORKER = workerFile('history-worker');

export const SIMULATION_WORKER = workerFile('simulation-worker');
