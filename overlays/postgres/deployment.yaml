apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth
spec:
  template:
    spec:
      containers:
        - name: berth
          env:
            # A variable keeps the password out of the pod's spec and out of the list of processes.
            - name: BERTH_HISTORY
              valueFrom:
                secretKeyRef:
                  name: berth-history
                  key: url
