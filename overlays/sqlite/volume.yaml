apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: berth-history
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
