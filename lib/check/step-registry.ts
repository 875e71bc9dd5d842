import { oncePer } from '@/lib/domain/collections';
import { type Lease, PHASES, type RegistryEntry, type Step, type Steps } from './read/steps';

interface ResolvedLease extends Lease {
  /** Where it is written, as words for a finding. */
  readonly basis: string;
}

/** What a test leases, once its workflow, chains and steps are looked up. */
interface ResolvedSteps {
  readonly profile: string | null;
  readonly leases: readonly ResolvedLease[];
}

export type StepResolver = (steps: Steps) => ResolvedSteps;

const IN_TEST = "a ci-operator test's leases";

const withBasis = (leases: readonly Lease[], basis: string): ResolvedLease[] =>
  leases.map((lease) => ({ ...lease, basis }));

/** Resolves as ci-operator does: a test's own profile or phase replaces its workflow's, and their leases add up. */
export function stepResolver(entries: readonly RegistryEntry[]): StepResolver {
  const registry = new Map(entries.map((entry) => [`${entry.kind} ${entry.name}`, entry]));

  function leasesOfSteps(steps: readonly Step[], basis: string, seen: Set<RegistryEntry>): ResolvedLease[] {
    return steps.flatMap((step) => {
      if ('leases' in step) return withBasis(step.leases, basis);
      const entry = registry.get(`${step.kind} ${step.name}`);
      // ci-operator refuses a step that comes twice, so passing over it only guards against a cycle.
      if (!entry || entry.kind === 'workflow' || seen.has(entry)) return [];
      seen.add(entry);
      return entry.kind === 'ref'
        ? withBasis(entry.leases, `the leases of registry step ${entry.name}`)
        : leasesOfSteps(entry.steps, `the leases of chain ${entry.name}`, seen);
    });
  }

  // Thousands of tests share each workflow's phases.
  const leasesOfPhase = oncePer((workflow: RegistryEntry) =>
    oncePer((phase: readonly Step[]) =>
      leasesOfSteps(phase, `the leases of workflow ${workflow.name}`, new Set()),
    ),
  );

  return (steps) => {
    const entry = registry.get(`workflow ${steps.workflow ?? ''}`);
    const workflow = entry?.kind === 'workflow' ? entry : null;
    const inherited = workflow?.steps.leases ?? [];
    const own = steps.leases.filter(
      ({ env, pool }) => !inherited.some((lease) => lease.env === env && lease.pool === pool),
    );
    const ofPhases = PHASES.flatMap((name) => {
      const [written, fallback] = [steps[name], workflow?.steps[name]];
      if (written) return leasesOfSteps(written, IN_TEST, new Set());
      return workflow && fallback ? leasesOfPhase(workflow)(fallback) : [];
    });
    return {
      profile: steps.profile ?? workflow?.steps.profile ?? null,
      leases: [
        ...withBasis(own, IN_TEST),
        ...withBasis(inherited, `the leases of workflow ${steps.workflow}`),
        ...ofPhases,
      ],
    };
  };
}
