import type { YamlNode } from '@/lib/config/yaml-node';

export interface Lease {
  readonly pool: string;
  readonly count: number;
  /** The variable that gets the lease's name. A test and its workflow that use the same one share the lease. */
  readonly env: string;
}

/** One item of a phase or a chain: the name of a registry's step or chain, or the leases of a step written in place. */
export type Step =
  { readonly kind: 'ref' | 'chain'; readonly name: string } | { readonly leases: readonly Lease[] };

export const PHASES = ['pre', 'test', 'post'] as const;

/** The `steps` of a test or a workflow, as far as they bear on leases. A phase that is not written is null. */
export interface Steps extends Readonly<Record<(typeof PHASES)[number], readonly Step[] | null>> {
  readonly workflow: string | null;
  readonly profile: string | null;
  readonly leases: readonly Lease[];
}

/** What one file of the step registry defines. */
export type RegistryEntry = { readonly name: string } & (
  | { readonly kind: 'ref'; readonly leases: readonly Lease[] }
  | { readonly kind: 'chain'; readonly steps: readonly Step[] }
  | { readonly kind: 'workflow'; readonly steps: Steps }
);

const text = (node: YamlNode, field: string): string => node.field(field).string(field);

const leasesOf = (holder: YamlNode): Lease[] =>
  holder
    .field('leases')
    .items('leases')
    .map((lease) => ({
      pool: text(lease, 'resource_type'),
      count: lease.field('count').integer('count') || 1,
      env: text(lease, 'env'),
    }));

const stepListOf = (list: YamlNode, what: string): Step[] =>
  list.items(what).map((step) => {
    const kind = (['chain', 'ref'] as const).find((field) => !step.field(field).isNull);
    return kind ? { kind, name: text(step, kind) } : { leases: leasesOf(step) };
  });

export function stepsOf(steps: YamlNode): Steps {
  const phase = (name: string): Step[] | null =>
    steps.field(name).isNull ? null : stepListOf(steps.field(name), name);
  return {
    workflow: text(steps, 'workflow') || null,
    profile: text(steps, 'cluster_profile') || null,
    leases: leasesOf(steps),
    pre: phase('pre'),
    test: phase('test'),
    post: phase('post'),
  };
}

export const isRegistryFile = ({ path }: { path: string }): boolean =>
  /-(ref|chain|workflow)\.yaml$/.test(path);

export function registryEntryOf(root: YamlNode): RegistryEntry {
  root.mapping('a file of the step registry');
  const kind = (['ref', 'chain', 'workflow'] as const).find((field) => !root.field(field).isNull);
  if (!kind) throw root.error('it has no `ref`, `chain` or `workflow`, so it is not of the step registry');
  const body = root.field(kind).mapping(kind);
  const name = text(body, 'as');
  if (kind === 'ref') return { kind, name, leases: leasesOf(body) };
  if (kind === 'chain') return { kind, name, steps: stepListOf(body.field('steps'), 'steps') };
  return { kind, name, steps: stepsOf(body.field('steps').mapping('steps')) };
}
