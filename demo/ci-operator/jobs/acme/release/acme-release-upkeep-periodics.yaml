# Handcrafted: upkeep of the build clusters.
periodics:
  - agent: kubernetes
    cluster: build02
    decorate: true
    extra_refs:
      - base_ref: main
        org: acme
        repo: release
    interval: 40m
    name: periodic-scan-images
    spec:
      containers:
        - command:
            - hack/scan-images.sh
          image: registry.example.org/acme/scanner:v2.41
  - agent: kubernetes
    cluster: build01
    decorate: true
    extra_refs:
      - base_ref: main
        org: acme
        repo: release
    interval: 12m
    name: periodic-collect-logs
    spec:
      containers:
        - command:
            - hack/collect-logs.sh
          image: registry.example.org/acme/tools:latest
  - agent: kubernetes
    cluster: build04
    decorate: true
    extra_refs:
      - base_ref: main
        org: acme
        repo: release
    interval: 1h
    name: periodic-prune-cache
    spec:
      containers:
        - command:
            - hack/prune-cache.sh
          image: registry.example.org/acme/tools:latest
  - agent: kubernetes
    cluster: build04
    decorate: true
    extra_refs:
      - base_ref: main
        org: acme
        repo: release
    interval: 1h
    name: periodic-sync-mirrors
    spec:
      containers:
        - command:
            - hack/sync-mirrors.sh
          image: registry.example.org/acme/tools:latest
  - agent: kubernetes
    cluster: build-edge
    decorate: true
    extra_refs:
      - base_ref: main
        org: acme
        repo: release
    interval: 1h
    name: periodic-edge-soak
    spec:
      containers:
        - command:
            - hack/edge-soak.sh
          image: registry.example.org/acme/tools:latest
