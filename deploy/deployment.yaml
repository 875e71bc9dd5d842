apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    spec:
      serviceAccountName: berth
      # The Service would set BERTH_PORT=tcp://..., which Berth reads as its --port.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: berth
      containers:
        - name: berth
          image: berth
          args:
            - serve
            - --host=0.0.0.0
            - --config-path=/etc/config/config.yaml
            - --supplemental-prow-config-dir=/etc/config
            - --job-config-path=/etc/job-config
            - --boskos-config=/etc/boskos
          ports:
            - name: http
              containerPort: 3000
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet:
              path: /healthz/ready
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Berth exits at once on SIGTERM, so give the Service time to stop sending it requests.
            preStop:
              exec:
                command: [sleep, '5']
          resources:
            requests:
              cpu: 250m
              memory: 1Gi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: config
              mountPath: /etc/config
              readOnly: true
            - name: job-config
              mountPath: /etc/job-config
              readOnly: true
            - name: boskos-config
              mountPath: /etc/boskos
              readOnly: true
      volumes:
        # The two ConfigMaps that Plank mounts, and boskos's. Berth starts without the last two, and says what it lacks.
        - name: config
          configMap:
            name: config
        - name: job-config
          configMap:
            name: job-config
            optional: true
        - name: boskos-config
          configMap:
            name: resources
            optional: true
