import { expect, it } from 'vitest';
import { namesInComment, reposOfPath } from './mentions';

const namesOf = (path, suffix?) =>
  reposOfPath(path, suffix).map(({ org, repo }) => (repo ? `${org}/${repo}` : org));

const PATHS = [
  'config/acme/NAME/_prowconfig.yaml',
  './acme/NAME/queues/gpu_prowconfig.yaml',
  'config/acme/NAME_prowconfig.yaml',
  'jobs/acme/NAME.yaml',
  'jobs/acme/NAME-presubmits.yaml',
  'jobs/acme/NAME/acme-NAME-main-periodics.yaml',
  'core-services-prow-02_config-acme-NAME-_prowconfig.yaml',
  '/etc/config/core-services-prow-02_config-acme-NAME-_prowconfig.yaml',
];

it.each(PATHS)('%s stands for its repository, and not for one whose name is a part of it', (path) => {
  expect(namesOf(path.replaceAll('NAME', 'embargo'))).toContain('acme/embargo');
  expect(namesOf(path.replaceAll('NAME', 'embargo-docs'))).toContain('acme/embargo-docs');
  expect(namesOf(path.replaceAll('NAME', 'embargo-docs'))).not.toContain('acme/embargo');
});

it('gives every split of a key that ends right before the suffix', () => {
  expect(namesOf('a-b-c-_prowconfig.yaml').sort()).toEqual(['a-b-c', 'a-b/c', 'a/b-c', 'b-c', 'b/c', 'c']);
  expect(namesOf('a-b-queues.yaml', '-queues.yaml').sort()).toEqual(['a-b', 'a/b', 'b']);
});

it("an org's file stands for the org", () => expect(namesOf('acme/_prowconfig.yaml')).toEqual(['acme']));

it.each([
  ['For Acme/Embargo-docs.', ['for', 'acme', 'embargo-docs', 'acme/embargo-docs']],
  ['(_e2e-4.20_, acme/.github#12)', ['e2e-4.20', 'acme', '.github', 'acme/.github', '12']],
  ['git@host:acme/api.git', ['git', 'host', 'acme', 'api', 'acme/api']],
])('the comment %j names %j', (text, names) => expect(namesInComment(text)).toEqual(names));
