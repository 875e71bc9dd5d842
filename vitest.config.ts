import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{lib,components,scripts}/**/*.test.ts'], testTimeout: 30_000 },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          exclude: ['e2e/plank/**'],
          testTimeout: 120_000,
          hookTimeout: 180_000,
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
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
