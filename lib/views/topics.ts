import type { EndpointName, PathNames } from '@/lib/api/endpoints';
import { runsOfPull } from '@/lib/diagnosis/pull-runs';
import { isActive } from '@/lib/domain/job';
import { queueLine, lineKey } from '@/lib/domain/line';
import { type Topic, idTopic, lineTopic, nameTopic, pullTopic } from '@/lib/visibility/topics';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** What a route's answer is about. Null for one about the whole Prow, which any change may touch. */
export function topicsOf(prow: VisibleProw, route: EndpointName, names: PathNames): Topic[] | null {
  const { name, id, org, repo } = names;
  switch (route) {
    case 'queue':
    case 'lanes':
      return [lineKey(queueLine(name))];
    case 'limit':
    case 'limitLanes': {
      const line = prow.jobLimit(name);
      if (!line) return [nameTopic(name)];
      return [
        lineTopic(line),
        ...[...line.running(), ...line.waiting()].flatMap((job) => prow.lineTopicsOf(job)),
      ];
    }
    case 'job':
    case 'jobLanes': {
      const job = prow.search.byId(id);
      return [idTopic(id), ...(job ? prow.lineTopicsOf(job) : [])];
    }
    case 'pull': {
      const number = Number(names.number);
      const active = runsOfPull(prow, { org, repo, number }).filter(isActive);
      return [
        pullTopic(repo, number),
        ...active.flatMap((job) => [idTopic(job.id), ...prow.lineTopicsOf(job)]),
      ];
    }
    case 'members':
    case 'poolNames':
    case 'changes':
      return [];
    default:
      return null;
  }
}
