import { spawnSync } from 'node:child_process';
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Status } from '@/lib/api/answers';
import { NOW } from '@/lib/testing/builders';
import { BUILT_CLI } from '../e2e/support/berth';
import { LARGE, inScratch, instanceOf, saveInstance } from './instance';
import { type Measure, atMost, median } from './measure';

const ROUNDS = 3;
const REPORT_PEAK = `data:text/javascript,process.on('exit',()=>console.error('\\n'+process.resourceUsage().maxRSS))`;
const PARSE = ['-e', "JSON.parse(require('fs').readFileSync('jobs.json','utf8'))"];
const STATUS = [BUILT_CLI, 'status', '--prowjobs', 'jobs.json', '--config-path', 'config.yaml', '-o', 'json'];

interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
  readonly stdout: string;
}

function costOf(args: readonly string[], cwd: string): Cost {
  const began = performance.now();
  const result = spawnSync(process.execPath, ['--import', REPORT_PEAK, ...args], { cwd, maxBuffer: 1e9 });
  const seconds = (performance.now() - began) / 1000;
  if (result.status !== 0) throw new Error(String(result.stderr));
  return {
    seconds,
    megabytes: Number(String(result.stderr).trim().split('\n').at(-1)) / 1024,
    stdout: String(result.stdout),
  };
}

export function run(): Promise<Measure[]> {
  return inScratch((large) => {
    const small = join(large, 'small');
    mkdirSync(small);
    saveInstance(instanceOf(LARGE, NOW), large);
    saveInstance(instanceOf(LARGE / 10, NOW), small);
    const rounds = Array.from({ length: ROUNDS }, () => ({
      parse: costOf(PARSE, large),
      status: costOf(STATUS, large),
      tenth: costOf(STATUS, small),
    }));
    const mid = (run: keyof (typeof rounds)[number], cost: 'seconds' | 'megabytes'): number =>
      median(rounds.map((round) => round[run][cost]));
    const compare = (
      name: string,
      other: 'parse' | 'tenth',
      cost: 'seconds' | 'megabytes',
      limit: number,
    ): Measure => {
      const [own, theirs] = [mid('status', cost), mid(other, cost)];
      return atMost(
        name,
        own / theirs,
        limit,
        `${own.toPrecision(4)} beside ${theirs.toPrecision(4)} ${cost}`,
      );
    };
    const { waiting } = JSON.parse(rounds[0]?.status.stdout ?? '') as Status;
    const forecasts = waiting.filter(({ forecast }) => forecast).length;
    const megabytes = Math.round(statSync(join(large, 'jobs.json')).size / 1e6);
    return [
      {
        name: 'the list',
        value: `${megabytes} MB, with forecasts for ${forecasts} of ${waiting.length} waiting jobs`,
      },
      compare('berth status beside JSON.parse, time', 'parse', 'seconds', 0.86),
      compare('berth status beside JSON.parse, peak memory', 'parse', 'megabytes', 0.27),
      compare('ten times the jobs, time', 'tenth', 'seconds', 12),
    ];
  });
}
