# Gives Prometheus a way past the login component: a port that serves /metrics alone, for a password of its own.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: berth-metrics
    files:
      - nginx.conf
patches:
  - target:
      kind: Deployment
      name: berth
    path: deployment-patch.yaml
