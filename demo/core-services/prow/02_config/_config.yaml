deck:
  hidden_repos:
    - acme/embargo
plank:
  max_concurrency: 200
  pod_pending_timeout: 40m
  pod_unscheduled_timeout: 40m
pod_namespace: ci
prowjob_namespace: ci
sinker:
  max_prowjob_age: 24h
