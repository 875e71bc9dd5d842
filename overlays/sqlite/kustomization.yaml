# One replica that keeps its history in a SQLite file on a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../deploy
  - volume.yaml
patches:
  - path: deployment.yaml
  # With one replica, a disruption budget would keep its node from ever being drained.
  - patch: |-
      $patch: delete
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: berth
