import type { Measure } from './measure';

const BENCHMARKS = [
  'backtest',
  'check',
  'admission',
  'status',
  'history',
  'dashboard',
  'open-page',
  'crowd',
  'costly',
  'idle',
  'soak',
  'pods',
];

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`No benchmark is named ${unknown}. Choose from: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}

for (const name of chosen.length > 0 ? chosen : BENCHMARKS) {
  console.log(`\n${name}`);
  const { run } = (await import(`./${name}.ts`)) as { run: () => Promise<Measure[]> };
  for (const { name, value, target, detail } of await run()) {
    const verdict = target ? ` (target ${target.text}: ${target.met ? 'met' : 'MISSED'})` : '';
    console.log(`  ${name}: ${value}${verdict}${detail ? `\n    ${detail}` : ''}`);
    if (target && !target.met) process.exitCode = 1;
  }
}
