- op: add
  path: /spec/template/spec/containers/-
  value:
    name: metrics-proxy
    image: nginx:stable-alpine
    command: [nginx, -e, stderr, -c, /etc/metrics-proxy/nginx.conf]
    ports:
      # The Service leaves this port out, so that no Ingress leads to it.
      - name: metrics
        containerPort: 9090
    resources:
      requests:
        cpu: 5m
        memory: 16Mi
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities:
        drop: [ALL]
    volumeMounts:
      - { name: metrics-proxy, mountPath: /etc/metrics-proxy, readOnly: true }
      - { name: metrics-users, mountPath: /etc/metrics-users, readOnly: true }
      - { name: metrics-scratch, mountPath: /var/metrics-scratch }
- op: add
  path: /spec/template/spec/volumes/-
  value: { name: metrics-proxy, configMap: { name: berth-metrics } }
- op: add
  path: /spec/template/spec/volumes/-
  value: { name: metrics-users, secret: { secretName: berth-metrics } }
- op: add
  path: /spec/template/spec/volumes/-
  value: { name: metrics-scratch, emptyDir: {} }
