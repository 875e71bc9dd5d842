import { describe, expect, it } from 'vitest';
import { SIX_AT_ONCE, compare, member, run, tree } from '@/e2e/support/config-change';
import { JOBS, MAIN, OWNER } from '@/lib/check/fixtures/release';
import { bursts } from '@/lib/testing/planning';

describe('-o markdown', () => {
  const markdown = async (name, count = 1) => {
    const jobs = Array.from({ length: count }, () => ({ name, job_queue_name: name }));
    const after = { ...tree(2, jobs), [OWNER]: { plank: { job_queue_capacities: { gpu: 2, [name]: 1 } } } };
    const before = {
      ...after,
      ...tree(10),
      [OWNER]: { plank: { job_queue_capacities: { gpu: 10, [name]: 2 } } },
    };
    return (await compare(before, after, SIX_AT_ONCE, { output: 'markdown' })).stdout;
  };

  it.each([
    '@team',
    '#12',
    '<img src=x>',
    '[a](https://example.org)',
    'a`b``c @x `',
    '` @x',
    '**a**_b_|c',
    'a\n/lgtm',
    ':tada:',
    'www.example.org',
  ])('keeps the name %j as text', async (name) => {
    const text = await markdown(name);
    const outsideCode = text.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
    expect(outsideCode).not.toMatch(/[@<[|`/]|#\d|:tada|www|\*a|_b/);
    expect(text).toContain('- **Queue `gpu`** 10 → 2, 1 job leaves');
  });

  it.each([
    ['two words', '`two words`', '`berth size two words --p90 30m`'],
    ['a`b c', '`` a`b c ``', '`` berth size a`b c --p90 30m ``'],
  ])('keeps the name %j in one code span', async (name, alone, command) => {
    const withCapacity = (capacity) => ({
      ...tree(2, [{ name: 'e2e', job_queue_name: name }]),
      [OWNER]: { plank: { job_queue_capacities: { [name]: capacity } } },
    });
    const jobs = bursts('e2e', 6, { queue: name });
    const { stdout } = await compare(withCapacity(9), withCapacity(2), jobs, { output: 'markdown' });
    expect(stdout).toContain(`waits in queue ${alone} grow`);
    expect(stdout).toContain(command);
  });

  it.each([
    ['hidden', { hidden: true }, {}],
    ['in a hidden repository', {}, { [MAIN]: 'prowjob_namespace: ci\ndeck: {hidden_repos: [acme/app]}' }],
    ['of a tenant', { prowjob_defaults: { tenant_id: 'private' } }, {}],
  ])(
    'counts the findings about a job that is %s, and names neither it nor its file',
    async (_, fields, files) => {
      const after = { ...tree(2, [member('secret', { ...fields, job_queue_name: 'typo' })]), ...files };
      const { stdout, code } = await run(after, { output: 'markdown' });
      expect(stdout).toMatch(/\d findings? may name hidden jobs/);
      expect(stdout).not.toContain('secret');
      expect(stdout).not.toContain(JOBS);
      expect(code).toBe(1);
    },
  );

  it('fits in a comment', async () => {
    const text = await markdown('e2e', 1000);
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/too long for a comment/);
  });
});
