apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: berth-pods
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [prow-controller-manager-leader-lock]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: berth-pods
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: berth-pods
subjects:
  - kind: ServiceAccount
    name: berth
