import { describe, expect, it } from 'vitest';
import { NOW, finishedJob, prowConfig, pullRefs } from '@/lib/testing/builders';
import { readingHistory } from '@/lib/testing/planning';
import { instanceOf } from '@/lib/testing/test-instance';
import { bothDatabases, seen, storeAt } from './support';

const jobs = [
  finishedJob('a', { name: 'Secret-Deploy', hidden: true }),
  finishedJob('b', { name: 'of-a-tenant', tenant: 'acme' }),
  finishedJob('c', { name: 'of-the-vault', refs: pullRefs('acme/vault', 1) }),
  finishedJob('d', { name: 'unit', refs: pullRefs('acme/api', 1) }),
];

for (const database of bothDatabases()) {
  describe.skipIf(database.missing)(`jobs that only a store on ${database.name} still knows`, () => {
    it.each([
      ['secret-deploy', false],
      ['of-a-tenant', false],
      ['of-the-vault', false],
      ['unit', true],
    ])('a comment that names %s is shown: %s', async (name, shown) => {
      const address = await database.create();
      await storeAt(address).write({ ...seen(jobs, NOW), hiddenRepos: ['acme/vault'] });
      const comment = `Paused until ${name} is fixed`;
      const queues = new Map([['gpu', { name: 'gpu', capacity: 0, definedAt: null, comment }]]);
      const config = prowConfig({}, { queues, hiddenRepos: ['acme/vault'] });
      const { instance, get } = instanceOf({ jobs: [], config, history: readingHistory(address) });
      await instance.openHistory(true);
      expect(JSON.stringify(await get('/queues/gpu')).includes(comment)).toBe(shown);
      await instance.close();
    });

    it('are known as soon as they are written', async () => {
      const store = storeAt(await database.create());
      expect((await store.catalog()).restrictedJobs.size).toBe(0);
      await store.write(seen(jobs, NOW));
      expect([...(await store.catalog()).restrictedJobs.keys()]).toEqual(['secret-deploy', 'of-a-tenant']);
    });
  });
}
