# Prometheus rules for Berth. docs/monitoring.md says how to load them.
#
# Replicas report the same queues, so each rule aggregates them, and a rule about jobs ignores a replica
# whose data is stale. The scrape job stays in the result, to keep two Prow instances apart.
#
# Replace https://berth-docs.example.org with the address of your copy of docs/.
groups:
  - name: berth
    rules:
      - alert: BerthQueuePaused
        expr: |
          max by (job, queue) (
            berth_queue_waiting_jobs > 0
            and on (job, instance, queue) berth_queue_capacity == 0
            and on (job, instance) berth_source_stale == 0
          )
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: 'Queue {{ $labels.queue }} is paused, with {{ $value }} waiting.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthqueuepaused

      - alert: BerthQueueUndefined
        expr: |
          max by (job, queue) (
            berth_queue_waiting_jobs > 0
            and on (job, instance, queue) berth_queue_defined == 0
            and on (job, instance) berth_source_stale == 0
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'Queue {{ $labels.queue }} is not defined, with {{ $value }} waiting.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthqueueundefined

      - alert: BerthJobsStalled
        expr: |
          max by (job, cluster) (
            berth_stalled_jobs > 0
            and on (job, instance) berth_source_stale == 0
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'Plank is not starting jobs on {{ $labels.cluster }}: {{ $value }} stalled.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthjobsstalled

      # Paused and undefined queues have their own alerts.
      - alert: BerthLongWait
        expr: |
          max by (job, queue) (
            berth_queue_oldest_wait_seconds > 4 * 3600
            and on (job, instance, queue) berth_queue_capacity != 0
            and on (job, instance) berth_source_stale == 0
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'A job has waited {{ $value | humanizeDuration }} in queue {{ $labels.queue }}.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthlongwait

      - alert: BerthLimitLongWait
        expr: |
          max by (job, job_name) (
            berth_limit_oldest_wait_seconds > 4 * 3600
            and on (job, instance) berth_source_stale == 0
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'A run of {{ $labels.job_name }} has waited {{ $value | humanizeDuration }} under its own max_concurrency.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthlimitlongwait

      # A wait far above what is usual for its line, until one of the two rules above takes over.
      - alert: BerthUnusualWait
        expr: |
          max by (job, queue, job_name) (
            berth_attention_waiting_jobs{kind="long-wait"}
            and on (job, instance) berth_source_stale == 0
            unless on (job, instance, queue) berth_queue_oldest_wait_seconds > 4 * 3600
            unless on (job, instance, job_name) berth_limit_oldest_wait_seconds > 4 * 3600
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'The wait for {{ or $labels.queue $labels.job_name }} is unusually long, with {{ $value }} waiting.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthunusualwait

      # The minute lets a restart pass. A replica that cannot read the Lease has no sample.
      - alert: BerthPlankDown
        expr: max by (job) (berth_plank_alive) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Plank does not renew its Lease, so no job starts or ends.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthplankdown

      - alert: BerthSlotsStuck
        expr: |
          max by (job, queue) (
            berth_queue_stuck_jobs > 0
            and on (job, instance, queue) berth_queue_waiting_jobs > 0
            and on (job, instance) berth_source_stale == 0
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: 'Jobs wait in queue {{ $labels.queue }} while {{ $value }} of its holders are not testing.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthslotsstuck

      - alert: BerthPodsCannotStart
        expr: |
          max by (job, cluster, state) (
            berth_stuck_pods{state=~"unschedulable|image-pull-failing"} > 0
            and on (job, instance) berth_source_stale == 0
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'Pods cannot start on {{ $labels.cluster }}: {{ $value }} {{ $labels.state }}.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthpodscannotstart

      - alert: BerthClusterUnreadable
        expr: max by (job, cluster) (berth_cluster_readable) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: 'No Berth replica can read the pods of {{ $labels.cluster }}.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthclusterunreadable

      - alert: BerthPoolExhausted
        expr: |
          max by (job, queue, type) (
            berth_queue_lease_waiting_jobs > 0
            and on (job, instance) berth_source_stale == 0
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.type }} has no free lease, with probably {{ $value }} waiting in queue {{ $labels.queue }}.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthpoolexhausted

      - alert: BerthPoolUnreadable
        expr: max by (job, type) (berth_pool_readable) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'Boskos gives no Berth replica an answer for {{ $labels.type }}.'
          runbook_url: https://berth-docs.example.org/runbooks.md#berthpoolunreadable

      - alert: BerthConfigLoadFailed
        expr: max by (job) (berth_config_load_failed) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Berth cannot load Prow's config, and Plank has probably rejected it too.
          runbook_url: https://berth-docs.example.org/runbooks.md#berthconfigloadfailed

      - alert: BerthHistoryBehind
        expr: max by (job) (berth_history_behind) == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Berth cannot use its history store, so the record of the past may get a gap.
          runbook_url: https://berth-docs.example.org/runbooks.md#berthhistorybehind

      # Fires when the rules about jobs have nothing to go on: no replica is fresh, or none is scraped.
      - alert: BerthDataStale
        expr: |
          max by (job) (berth_source_ready * (1 - berth_source_stale)) == 0
          or absent(berth_source_ready)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: No Berth replica has current ProwJobs, so queue alerts cannot fire.
          runbook_url: https://berth-docs.example.org/runbooks.md#berthdatastale
