# Lets Berth read Plank's Lease, and the pods of its own namespace. docs/pods.md covers other namespaces and clusters.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - target:
      kind: Deployment
      name: berth
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/args/-, value: --watch-pods }
