import { expect, it } from 'vitest';
import { ReplyTurns } from './reply-turns';

function slowAnswers() {
  const pending = [];
  const render = () => new Promise<string>((resolve, reject) => pending.push({ resolve, reject }));
  return { pending, render };
}

it('makes one more answer for all who ask during a turn, and none of them gets the older one', async () => {
  const [turns, { pending, render }] = [new ReplyTurns(() => true), slowAnswers()];
  const replies = Array.from({ length: 1000 }, () => turns.take('overview', render));
  expect(pending).toHaveLength(1);
  pending[0].resolve('old');
  await expect.poll(() => pending.length, { timeout: 20_000 }).toBe(2);
  pending[1].resolve('new');
  expect(await Promise.all(replies)).toEqual(['old', ...Array(999).fill('new')]);
  expect(pending).toHaveLength(2);
});

it('keeps no question waiting for another, nor for ever after a failure', async () => {
  const [turns, { pending, render }] = [new ReplyTurns(() => true), slowAnswers()];
  const failing = turns.take('history', render);
  const retried = turns.take('history', async () => 'again');
  expect(await turns.take('overview', async () => 'other')).toBe('other');
  pending[0].reject(new Error('down'));
  await expect(failing).rejects.toThrow('down');
  expect(await retried).toBe('again');
});
