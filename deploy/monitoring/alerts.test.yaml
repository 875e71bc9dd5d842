# Run with: promtool test rules deploy/monitoring/alerts.test.yaml
# Replicas are the instances a and b. Each value stands for one minute.
rule_files:
  - alerts.yaml
tests:
  - name: a queue paused with jobs waiting fires once for two replicas, and is no long wait
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 0x60 }
      - { series: 'berth_queue_capacity{job="berth", instance="a", queue="lab"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="lab"}', values: 7x60 }
      - {
          series: 'berth_queue_oldest_wait_seconds{job="berth", instance="a", queue="lab"}',
          values: 20000x60,
        }
      - { series: 'berth_queue_capacity{job="berth", instance="b", queue="lab"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="b", queue="lab"}', values: 7x60 }
    alert_rule_test:
      - { alertname: BerthQueuePaused, eval_time: 29m, exp_alerts: [] }
      - alertname: BerthQueuePaused
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, queue: lab }
            exp_annotations:
              summary: 'Queue lab is paused, with 7 waiting.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthqueuepaused
      - { alertname: BerthLongWait, eval_time: 60m, exp_alerts: [] }

  - name: an empty paused queue, a full one and an unlimited one are quiet
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_queue_capacity{job="berth", instance="a", queue="lab"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="lab"}', values: 0x60 }
      - { series: 'berth_queue_capacity{job="berth", instance="a", queue="gpu"}', values: 4x60 }
      - { series: 'berth_queue_defined{job="berth", instance="a", queue="gpu"}', values: 1x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="gpu"}', values: 9x60 }
      - { series: 'berth_queue_capacity{job="berth", instance="a", queue="canary"}', values: -1x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="canary"}', values: 1x60 }
    alert_rule_test:
      - { alertname: BerthQueuePaused, eval_time: 60m, exp_alerts: [] }
      - { alertname: BerthQueueUndefined, eval_time: 60m, exp_alerts: [] }

  - name: an undefined queue fires even when the other replica is stale, and is no long wait
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 1x60 }
      - { series: 'berth_queue_defined{job="berth", instance="a", queue="arm"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="arm"}', values: 1x60 }
      - {
          series: 'berth_queue_oldest_wait_seconds{job="berth", instance="a", queue="arm"}',
          values: 20000x60,
        }
      - { series: 'berth_queue_defined{job="berth", instance="b", queue="arm"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="b", queue="arm"}', values: 5x60 }
    alert_rule_test:
      - { alertname: BerthQueueUndefined, eval_time: 14m, exp_alerts: [] }
      - alertname: BerthQueueUndefined
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, queue: arm }
            exp_annotations:
              summary: 'Queue arm is not defined, with 1 waiting.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthqueueundefined
      - { alertname: BerthLongWait, eval_time: 60m, exp_alerts: [] }

  - name: a removed queue whose last job still runs is quiet
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_queue_defined{job="berth", instance="a", queue="old"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="old"}', values: 0x60 }
    alert_rule_test:
      - { alertname: BerthQueueUndefined, eval_time: 60m, exp_alerts: [] }

  - name: stalled jobs fire for their build cluster, and a brief stall does not
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 0x60 }
      - { series: 'berth_stalled_jobs{job="berth", instance="a", cluster="build01"}', values: 3x60 }
      - { series: 'berth_stalled_jobs{job="berth", instance="b", cluster="build01"}', values: 3x60 }
      - { series: 'berth_stalled_jobs{job="berth", instance="a", cluster="build02"}', values: 1x3 0x56 }
    alert_rule_test:
      - { alertname: BerthJobsStalled, eval_time: 4m, exp_alerts: [] }
      - alertname: BerthJobsStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: { job: berth, severity: critical, cluster: build01 }
            exp_annotations:
              summary: 'Plank is not starting jobs on build01: 3 stalled.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthjobsstalled

  - name: a wait of over four hours fires, and one of four hours does not
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_queue_capacity{job="berth", instance="a", queue="gpu"}', values: 4x60 }
      - {
          series: 'berth_queue_oldest_wait_seconds{job="berth", instance="a", queue="gpu"}',
          values: 18000x60,
        }
      - { series: 'berth_queue_capacity{job="berth", instance="a", queue="aws"}', values: 9x60 }
      - {
          series: 'berth_queue_oldest_wait_seconds{job="berth", instance="a", queue="aws"}',
          values: 14400x60,
        }
    alert_rule_test:
      - { alertname: BerthLongWait, eval_time: 14m, exp_alerts: [] }
      - alertname: BerthLongWait
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, queue: gpu }
            exp_annotations:
              summary: 'A job has waited 5h 0m 0s in queue gpu.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthlongwait

  - name: what only a stale replica reports is quiet
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 1x60 }
      - { series: 'berth_source_ready{job="berth", instance="a"}', values: 1x60 }
      - { series: 'berth_source_ready{job="berth", instance="b"}', values: 1x60 }
      - { series: 'berth_queue_capacity{job="berth", instance="b", queue="lab"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="b", queue="lab"}', values: 7x60 }
      - { series: 'berth_queue_defined{job="berth", instance="b", queue="arm"}', values: 0x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="b", queue="arm"}', values: 1x60 }
      - { series: 'berth_queue_capacity{job="berth", instance="b", queue="gpu"}', values: 4x60 }
      - {
          series: 'berth_queue_oldest_wait_seconds{job="berth", instance="b", queue="gpu"}',
          values: 18000x60,
        }
      - { series: 'berth_stalled_jobs{job="berth", instance="b", cluster="build01"}', values: 3x60 }
    alert_rule_test:
      - { alertname: BerthQueuePaused, eval_time: 60m, exp_alerts: [] }
      - { alertname: BerthQueueUndefined, eval_time: 60m, exp_alerts: [] }
      - { alertname: BerthLongWait, eval_time: 60m, exp_alerts: [] }
      - { alertname: BerthJobsStalled, eval_time: 60m, exp_alerts: [] }
      - { alertname: BerthDataStale, eval_time: 60m, exp_alerts: [] }

  - name: a config that one replica cannot load fires
    interval: 1m
    input_series:
      - { series: 'berth_config_load_failed{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_config_load_failed{job="berth", instance="b"}', values: 1x60 }
    alert_rule_test:
      - { alertname: BerthConfigLoadFailed, eval_time: 4m, exp_alerts: [] }
      - alertname: BerthConfigLoadFailed
        eval_time: 5m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning }
            exp_annotations:
              summary: "Berth cannot load Prow's config, and Plank has probably rejected it too."
              runbook_url: https://berth-docs.example.org/runbooks.md#berthconfigloadfailed

  - name: a config that is soon fixed is quiet
    interval: 1m
    input_series:
      - { series: 'berth_config_load_failed{job="berth", instance="a"}', values: 1x3 0x56 }
    alert_rule_test:
      - { alertname: BerthConfigLoadFailed, eval_time: 5m, exp_alerts: [] }

  - name: one replica stale and the other never ready fires
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 1x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 0x60 }
      - { series: 'berth_source_ready{job="berth", instance="a"}', values: 1x60 }
      - { series: 'berth_source_ready{job="berth", instance="b"}', values: 0x60 }
    alert_rule_test:
      - { alertname: BerthDataStale, eval_time: 4m, exp_alerts: [] }
      - alertname: BerthDataStale
        eval_time: 5m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning }
            exp_annotations:
              summary: 'No Berth replica has current ProwJobs, so queue alerts cannot fire.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthdatastale

  - name: a short outage is quiet
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 1x3 0x56 }
      - { series: 'berth_source_ready{job="berth", instance="a"}', values: 1x60 }
    alert_rule_test:
      - { alertname: BerthDataStale, eval_time: 5m, exp_alerts: [] }

  - name: Berth disappearing fires
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x9 stale }
      - { series: 'berth_source_ready{job="berth", instance="a"}', values: 1x9 stale }
    alert_rule_test:
      - { alertname: BerthDataStale, eval_time: 14m, exp_alerts: [] }
      - alertname: BerthDataStale
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'No Berth replica has current ProwJobs, so queue alerts cannot fire.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthdatastale

  - name: an unusual wait fires, and one of over four hours fires only as a long wait
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - series: 'berth_attention_waiting_jobs{job="berth", instance="a", kind="long-wait", job_name="publish"}'
        values: 3x60
      - series: 'berth_attention_waiting_jobs{job="berth", instance="a", kind="long-wait", queue="gpu"}'
        values: 9x60
      - {
          series: 'berth_queue_oldest_wait_seconds{job="berth", instance="a", queue="gpu"}',
          values: 20000x60,
        }
    alert_rule_test:
      - { alertname: BerthUnusualWait, eval_time: 14m, exp_alerts: [] }
      - alertname: BerthUnusualWait
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, job: berth, job_name: publish }
            exp_annotations:
              summary: The wait for publish is unusually long, with 3 waiting.
              runbook_url: https://berth-docs.example.org/runbooks.md#berthunusualwait

  - name: fourteen hours under a job's own limit fire once, and three hours do not
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - series: 'berth_limit_oldest_wait_seconds{job="berth", instance="a", job_name="publish"}'
        values: 50400x60
      - series: 'berth_attention_waiting_jobs{job="berth", instance="a", kind="long-wait", job_name="publish"}'
        values: 3x60
      - series: 'berth_limit_oldest_wait_seconds{job="berth", instance="a", job_name="nightly"}'
        values: 10800x60
    alert_rule_test:
      - { alertname: BerthLimitLongWait, eval_time: 14m, exp_alerts: [] }
      - { alertname: BerthUnusualWait, eval_time: 60m, exp_alerts: [] }
      - alertname: BerthLimitLongWait
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, job: berth, job_name: publish }
            exp_annotations:
              summary: A run of publish has waited 14h 0m 0s under its own max_concurrency.
              runbook_url: https://berth-docs.example.org/runbooks.md#berthlimitlongwait

  - name: a dead Plank fires with nothing waiting, but not a restart or an unreadable Lease
    interval: 1m
    input_series:
      - { series: 'berth_plank_alive{job="berth", instance="a"}', values: 1 0 1 1 0x10 stale }
    alert_rule_test:
      - { alertname: BerthPlankDown, eval_time: 2m, exp_alerts: [] }
      - { alertname: BerthPlankDown, eval_time: 4m, exp_alerts: [] }
      - alertname: BerthPlankDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: { job: berth, severity: critical }
            exp_annotations:
              summary: 'Plank does not renew its Lease, so no job starts or ends.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthplankdown
      - { alertname: BerthPlankDown, eval_time: 30m, exp_alerts: [] }

  - name: Plank is not down while one replica sees it renew
    interval: 1m
    input_series:
      - { series: 'berth_plank_alive{job="berth", instance="a"}', values: 0x10 }
      - { series: 'berth_plank_alive{job="berth", instance="b"}', values: 1x10 }
    alert_rule_test:
      - { alertname: BerthPlankDown, eval_time: 10m, exp_alerts: [] }

  - name: stuck holders fire only where jobs wait, and only on fresh data
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 1x60 }
      - { series: 'berth_queue_stuck_jobs{job="berth", instance="a", queue="gpu"}', values: 3x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="gpu"}', values: 5x60 }
      - { series: 'berth_queue_stuck_jobs{job="berth", instance="a", queue="quiet"}', values: 1x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="a", queue="quiet"}', values: 0x60 }
      - { series: 'berth_queue_stuck_jobs{job="berth", instance="b", queue="lab"}', values: 1x60 }
      - { series: 'berth_queue_waiting_jobs{job="berth", instance="b", queue="lab"}', values: 1x60 }
    alert_rule_test:
      - { alertname: BerthSlotsStuck, eval_time: 9m, exp_alerts: [] }
      - alertname: BerthSlotsStuck
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, queue: gpu }
            exp_annotations:
              summary: 'Jobs wait in queue gpu while 3 of its holders are not testing.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthslotsstuck

  - name: pods with no node fire, but not while an autoscaler catches up, and not a slow upload
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 1x60 }
      - {
          series: 'berth_stuck_pods{job="berth", instance="a", cluster="build02", state="unschedulable"}',
          values: 14x60,
        }
      - {
          series: 'berth_stuck_pods{job="berth", instance="a", cluster="build01", state="unschedulable"}',
          values: 5x4 0x5 5x4 0x40,
        }
      - {
          series: 'berth_stuck_pods{job="berth", instance="a", cluster="build01", state="uploading"}',
          values: 1x60,
        }
    alert_rule_test:
      - { alertname: BerthPodsCannotStart, eval_time: 14m, exp_alerts: [] }
      - alertname: BerthPodsCannotStart
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, cluster: build02, state: unschedulable }
            exp_annotations:
              summary: 'Pods cannot start on build02: 14 unschedulable.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthpodscannotstart

  - name: a cluster or a pool fires only if no replica can read it
    interval: 1m
    input_series:
      - { series: 'berth_cluster_readable{job="berth", instance="a", cluster="build01"}', values: 0x60 }
      - { series: 'berth_cluster_readable{job="berth", instance="b", cluster="build01"}', values: 1x60 }
      - { series: 'berth_cluster_readable{job="berth", instance="a", cluster="build02"}', values: 0x60 }
      - { series: 'berth_cluster_readable{job="berth", instance="b", cluster="build02"}', values: 0x60 }
      - { series: 'berth_pool_readable{job="berth", instance="a", type="aws"}', values: 0x60 }
      - { series: 'berth_pool_readable{job="berth", instance="a", type="gcp"}', values: 0x60 }
      - { series: 'berth_pool_readable{job="berth", instance="b", type="gcp"}', values: 1x60 }
    alert_rule_test:
      - { alertname: BerthClusterUnreadable, eval_time: 9m, exp_alerts: [] }
      - alertname: BerthClusterUnreadable
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, cluster: build02 }
            exp_annotations:
              summary: 'No Berth replica can read the pods of build02.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthclusterunreadable
      - { alertname: BerthPoolUnreadable, eval_time: 14m, exp_alerts: [] }
      - alertname: BerthPoolUnreadable
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, type: aws }
            exp_annotations:
              summary: 'Boskos gives no Berth replica an answer for aws.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthpoolunreadable

  - name: a pool fires while running jobs go on waiting for it
    interval: 1m
    input_series:
      - { series: 'berth_source_stale{job="berth", instance="a"}', values: 0x60 }
      - { series: 'berth_source_stale{job="berth", instance="b"}', values: 1x60 }
      - {
          series: 'berth_queue_lease_waiting_jobs{job="berth", instance="a", queue="gpu", type="gpu-node"}',
          values: 2x20 0x40,
        }
    alert_rule_test:
      - { alertname: BerthPoolExhausted, eval_time: 14m, exp_alerts: [] }
      - alertname: BerthPoolExhausted
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning, queue: gpu, type: gpu-node }
            exp_annotations:
              summary: 'gpu-node has no free lease, with probably 2 waiting in queue gpu.'
              runbook_url: https://berth-docs.example.org/runbooks.md#berthpoolexhausted
      - { alertname: BerthPoolExhausted, eval_time: 30m, exp_alerts: [] }

  - name: history fires once one replica has been behind for half an hour
    interval: 1m
    input_series:
      - { series: 'berth_history_behind{job="berth", instance="a"}', values: 1x40 0x20 }
      - { series: 'berth_history_behind{job="berth", instance="b"}', values: 0x60 }
    alert_rule_test:
      - { alertname: BerthHistoryBehind, eval_time: 29m, exp_alerts: [] }
      - alertname: BerthHistoryBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: berth, severity: warning }
            exp_annotations:
              summary: Berth cannot use its history store, so the record of the past may get a gap.
              runbook_url: https://berth-docs.example.org/runbooks.md#berthhistorybehind
      - { alertname: BerthHistoryBehind, eval_time: 45m, exp_alerts: [] }
