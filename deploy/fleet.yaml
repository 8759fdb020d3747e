# It needs the key of the connect tokens:
#   surefoot token --output key && kubectl create secret generic surefoot-key --from-file=key
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: surefoot
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      # Tokens name the node's address and the first of these.
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 5760
          protocol: UDP
      health:
        # Raise it for a level that takes long to load.
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9090"
        spec:
          containers:
            - name: surefoot
              image: surefoot:0.1.0
              args: [--agones, --key-file=/run/secrets/surefoot/key, --max-clients=32]
              resources:
                # A limit on the processor would stall ticks.
                requests: {cpu: 250m, memory: 128Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: key, mountPath: /run/secrets/surefoot, readOnly: true}
          volumes:
            - name: key
              secret: {secretName: surefoot-key}
