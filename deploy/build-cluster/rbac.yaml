apiVersion: v1
kind: ServiceAccount
metadata:
  name: berth-pod-reader
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: berth-pod-reader
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: berth-pod-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: berth-pod-reader
subjects:
  - kind: ServiceAccount
    name: berth-pod-reader
