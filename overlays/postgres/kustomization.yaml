# Replicas that share their history in Postgres. Put its URL in the key url of a Secret named berth-history.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../deploy
patches:
  - path: deployment.yaml
