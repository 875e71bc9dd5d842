apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth
spec:
  replicas: 1
  # The volume can be on one node at a time, so the old pod has to go before the new one starts.
  strategy:
    $patch: replace
    type: Recreate
  template:
    spec:
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: berth
          env:
            - name: BERTH_HISTORY
              value: /var/lib/berth/history.db
          volumeMounts:
            - name: history
              mountPath: /var/lib/berth
      volumes:
        - name: history
          persistentVolumeClaim:
            claimName: berth-history
