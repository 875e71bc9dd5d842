import type { JobSource, SourceEvent, SourceStatus } from '@/lib/domain/job-source';

const NOT_STARTED: SourceStatus = {
  observedAt: null,
  stale: false,
  partial: false,
  error: null,
  warnings: [],
};

export interface DeferredSource extends JobSource {
  /** Starts the real source, if it can be made by now and has not been started yet. */
  retry(): void;
}

/** Stands in for a source that `create` cannot make yet, such as one that needs the config's namespace. */
export function deferredSource(
  identity: Pick<JobSource, 'kind' | 'label'>,
  create: () => JobSource | null,
): DeferredSource {
  let listener: ((event: SourceEvent) => void) | null = null;
  let source: JobSource | null = null;

  function retry(): void {
    if (source || !listener) return;
    source = create();
    source?.start(listener);
  }

  return {
    ...identity,
    retry,
    start(given) {
      listener = given;
      retry();
    },
    stop() {
      listener = null;
      source?.stop();
    },
    status: () => source?.status() ?? NOT_STARTED,
  };
}
