import { readdirSync } from 'node:fs';
import nextVitals from 'eslint-config-next/core-web-vitals';
import nextTypeScript from 'eslint-config-next/typescript';

/** What each folder of lib/ may import, besides itself and the domain types. */
const layers = {
  domain: [],
  admission: [],
  forecast: ['admission'],
  history: [],
  config: [],
  check: ['config'],
  sources: ['admission', 'config'],
  api: [],
  instance: ['admission', 'api', 'check', 'forecast', 'history'],
  visibility: ['admission', 'api', 'check', 'forecast', 'history', 'instance'],
  diagnosis: ['visibility'],
  views: ['api', 'diagnosis', 'visibility'],
  server: ['api', 'history', 'instance', 'views', 'visibility'],
  cli: [
    'api',
    'check',
    'config',
    'history',
    'import',
    'instance',
    'server',
    'sources',
    'views',
    'visibility',
  ],
  import: ['config', 'history', 'sources'],
  'deck-extension': [],
};
// A folder that the table lacks would be free to import anything.
const unlisted = readdirSync(new URL('lib', import.meta.url)).filter(
  (name) => name !== 'testing' && !(name in layers),
);
if (unlisted.length > 0) throw new Error(`Add lib/${unlisted[0]} to the layers in eslint.config.js.`);

const tests = ['**/*.test.ts', '**/*.spec.ts', 'e2e/**'];
const allBut = (allowed) => [...new Set(['domain', ...allowed])].map((name) => `./${name}`);

const config = [
  { ignores: ['.next/', 'dist/', 'next-env.d.ts', 'test-results/'] },
  ...nextVitals,
  ...nextTypeScript,
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // The rule's first pass over the whole graph takes longer than the search that it is meant to shorten.
      'import/no-cycle': ['error', { ignoreExternal: true, disableScc: true }],
      'import/no-restricted-paths': [
        'error',
        {
          zones: [
            ...Object.entries(layers).map(([name, allowed]) => ({
              target: `./lib/${name}`,
              from: './lib',
              except: allBut([name, ...allowed]),
            })),
            { target: './lib', from: ['./bench', './scripts'] },
            { target: './components', from: './lib', except: allBut(['api']) },
            { target: './app', from: './lib', except: allBut(['api', 'server']) },
            { target: './lib', from: ['./app', './components'] },
            { target: './components', from: './app' },
          ],
        },
      ],
    },
  },
  {
    files: ['lib/{domain,admission,forecast,diagnosis}/**'],
    ignores: tests,
    rules: {
      'no-restricted-imports': ['error', { patterns: ['node:*', 'react', 'next', 'next/*'] }],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: 'Pure code takes the time as an argument.' },
        { object: 'Math', property: 'random', message: 'Pure code takes a seed.' },
      ],
    },
  },
  {
    files: ['lib/{diagnosis,views,server,cli,api}/**', 'app/**', 'components/**'],
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              group: ['**/domain/job'],
              importNames: ['Job'],
              message: 'Use a ShownJob, which has passed the door.',
            },
            {
              group: ['**/visibility/door'],
              message: 'Only lib/visibility may turn a ShownJob back into a Job.',
            },
            {
              group: ['**/visibility/shown-line'],
              importNames: ['realLine'],
              message: 'It may name a hidden job.',
            },
          ],
        },
      ],
    },
  },
  { files: tests, rules: { '@typescript-eslint/no-explicit-any': 'off' } },
];

export default config;
