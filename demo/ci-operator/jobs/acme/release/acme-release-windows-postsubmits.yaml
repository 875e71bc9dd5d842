# Handcrafted: the installer is tested on licensed Windows hosts.
postsubmits:
  acme/release:
    - agent: kubernetes
      branches:
        - ^main$
      cluster: build03
      decorate: true
      job_queue_name: windows
      labels:
        ci-operator.openshift.io/cloud-cluster-profile: windows
      name: post-installer-windows-e2e
      spec:
        containers:
          - command:
              - hack/windows-e2e.sh
            image: registry.example.org/acme/tools:latest
    - agent: kubernetes
      branches:
        - ^main$
      cluster: build03
      decorate: true
      job_queue_name: windows
      labels:
        ci-operator.openshift.io/cloud-cluster-profile: windows
      name: post-installer-windows-smoke
      spec:
        containers:
          - command:
              - hack/windows-smoke.sh
            image: registry.example.org/acme/tools:latest
