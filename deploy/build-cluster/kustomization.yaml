# Apply this in the pod_namespace of each build cluster. Its account can read that namespace's pods and nothing else.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
