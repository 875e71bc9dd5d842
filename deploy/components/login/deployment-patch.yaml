# If the base's arguments ever move, the build fails here and does not leave Berth open.
- { op: test, path: /spec/template/spec/containers/0/args/1, value: --host=0.0.0.0 }
- { op: replace, path: /spec/template/spec/containers/0/args/1, value: --host=127.0.0.1 }
# The Service follows the port named http, which moves to the proxy. A probe cannot name another container's port.
- { op: remove, path: /spec/template/spec/containers/0/ports }
- { op: replace, path: /spec/template/spec/containers/0/livenessProbe/httpGet/port, value: 4180 }
- { op: replace, path: /spec/template/spec/containers/0/readinessProbe/httpGet/port, value: 4180 }
- op: add
  path: /spec/template/spec/containers/-
  value:
    name: oauth2-proxy
    image: oauth2-proxy
    # Nothing here says who may sign in, so the proxy does not start until an overlay does.
    args:
      - --http-address=0.0.0.0:4180
      - --upstream=http://127.0.0.1:3000
      # Never add /metrics: this port faces the Ingress, and the metrics can name hidden jobs.
      - --skip-auth-route=GET=^/healthz(/ready)?$
    envFrom:
      # It holds OAUTH2_PROXY_CLIENT_ID, OAUTH2_PROXY_CLIENT_SECRET and OAUTH2_PROXY_COOKIE_SECRET.
      - secretRef:
          name: berth-oauth
    ports:
      - name: http
        containerPort: 4180
    lifecycle:
      # The proxy has to outlast the Service's last request, as Berth does. Its image has no sleep command.
      preStop:
        sleep:
          seconds: 5
    resources:
      requests:
        cpu: 10m
        memory: 64Mi
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities:
        drop: [ALL]
