import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    // Vitest would use one worker on two cores, and leave the other idle.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Time limits only end a test that hangs, so they allow for a very busy machine.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{lib,components,scripts}/**/*.test.ts'] },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          exclude: ['e2e/plank/**'],
        },
      },
      {
        extends: true,
        // These tests mostly wait for real time to pass, so they all run at once.
        test: {
          name: 'plank',
          include: ['e2e/plank/**/*.test.ts'],
          maxConcurrency: 20,
          testTimeout: 600_000,
        },
      },
    ],
  },
});
