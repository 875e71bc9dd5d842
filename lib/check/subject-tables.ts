import { groupBy, lazy } from '@/lib/domain/collections';
import { reposOfPath } from '@/lib/domain/mentions';
import type { Subject } from '@/lib/domain/visibility';

export type Named = readonly [name: string, subject: Subject];

/** The restricted repositories, names and files of a config, as plain data. */
export interface SubjectTables {
  readonly mainPath?: string;
  readonly suffix?: string;
  /** Null if the rules for hiding cannot be read, so that nothing is known to be public. */
  readonly restricted: Readonly<Record<'repos' | 'names' | 'files', readonly Named[]>> | null;
}

export interface SubjectLookups {
  readonly ofFile: (path: string) => Subject[];
  readonly ofName: (name: string) => Subject[];
}

/** Stands in while a tenant cannot be read, so that no audience matches by mistake. */
export const UNKNOWN_TENANT = '(unknown)';
const UNKNOWN: Subject = { hidden: false, tenant: UNKNOWN_TENANT, refs: [] };

/** Looks subjects up by their name, in any letter case. */
export function byName(named: readonly Named[]): (name: string) => Subject[] {
  const groups = groupBy(named, ([name]) => name.toLowerCase());
  return (name) => groups.get(name.toLowerCase())?.map(([, subject]) => subject) ?? [];
}

export function subjectLookups(tables: () => SubjectTables): SubjectLookups {
  const lookups = lazy(() => {
    const { restricted } = tables();
    return (
      restricted && {
        repo: byName(restricted.repos),
        name: byName(restricted.names),
        file: byName(restricted.files),
      }
    );
  });
  const subjectsByPath = new Map<string, Subject[]>();

  function ofFile(path: string): Subject[] {
    const { mainPath, suffix } = tables();
    if (path === mainPath) return [];
    const lookUp = lookups();
    if (!lookUp) return [UNKNOWN];
    let subjects = subjectsByPath.get(path);
    if (!subjects) {
      const names = reposOfPath(path, suffix).flatMap(({ org, repo }) =>
        repo ? [org, `${org}/${repo}`] : [org],
      );
      subjects = [...new Set([...names.flatMap(lookUp.repo), ...lookUp.file(path)])];
      subjectsByPath.set(path, subjects);
    }
    return subjects;
  }

  return { ofFile, ofName: (name) => lookups()?.name(name) ?? [UNKNOWN] };
}
