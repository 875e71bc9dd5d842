# Binds Berth to loopback, with oauth2-proxy as the only way in. docs/deployment.md says how to choose who may sign in.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: Deployment
      name: berth
    path: deployment-patch.yaml
