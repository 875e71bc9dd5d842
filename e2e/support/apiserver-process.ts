import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import { findTool, type Tool } from './tools';

export interface Daemon {
  /** Throws, with the end of its log, if it has exited. */
  assertAlive(): void;
  log(): string;
  kill(): Promise<void>;
}

type Flags = Record<string, string | number>;

const running = new Set<ChildProcess>();
process.once('exit', () => running.forEach((child) => child.kill('SIGKILL')));

export function startDaemon(tool: Tool, dir: string, flags: Flags): Daemon {
  const program = findTool(tool);
  if (!program) throw new Error(`${tool} is not installed. npm test installs it where it can.`);
  return startProgram(program, dir, flags);
}

/** Runs a server that logs into `dir` and does not outlive this process. */
export function startProgram(program: string, dir: string, flags: Flags): Daemon {
  const logFile = join(dir, `${basename(program)}.log`);
  const log = openSync(logFile, 'a');
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  // Inside a pod, these variables would point the program at the real cluster.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('KUBE'));
  const env = Object.fromEntries(inherited) as NodeJS.ProcessEnv;
  const child = spawn(program, args, { stdio: ['ignore', log, log], env });
  closeSync(log);
  running.add(child);
  const exited = once(child, 'exit').then(() => void running.delete(child));
  return {
    assertAlive() {
      if (child.exitCode === null && child.signalCode === null) return;
      throw new Error(`${program} exited:\n${readFileSync(logFile, 'utf8').slice(-2000)}`);
    },
    log: () => readFileSync(logFile, 'utf8'),
    // Nothing here needs a graceful end, and kube-apiserver's takes up to a minute.
    kill: () => (child.kill('SIGKILL'), exited),
  };
}

/** Whether the port is free. If so, a UDP socket of the same number keeps other tests off it until this process ends. */
async function reserve(port: number) {
  const [marker, probe] = [createSocket('udp4').unref(), createServer()];
  try {
    await once(marker.bind(port, '127.0.0.1'), 'listening');
    await once(probe.listen(port, '127.0.0.1'), 'listening');
    await once(probe.close(), 'close');
    return true;
  } catch (error) {
    marker.close();
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}

/**
 * Distinct loopback ports that stay free while a server starts or restarts. They lie below those that the system
 * hands out, any of which could go to another test's connection in the meantime.
 */
export async function freePorts(count: number): Promise<number[]> {
  const ports: number[] = [];
  while (ports.length < count) {
    const port = randomInt(20_000, 30_000);
    if (await reserve(port)) ports.push(port);
  }
  return ports;
}
