{{- $labels := dict "app.kubernetes.io/name" "karpenter" "app.kubernetes.io/instance" .Release.Name }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karpenter
  labels: {{ merge (dict "app.kubernetes.io/version" .Chart.Version) $labels | toJson }}
spec:
  replicas: {{ .Values.replicas | default 2 }}
  strategy: { rollingUpdate: { maxUnavailable: 1 } }
  selector:
    matchLabels: {{ toJson $labels }}
  template:
    metadata:
      labels: {{ toJson $labels }}
    spec:
      dnsPolicy: {{ .Values.dnsPolicy | default "ClusterFirst" }}
      nodeSelector: {{ .Values.nodeSelector | default dict | toJson }}
      tolerations: {{ .Values.tolerations | default (list (dict "key" "CriticalAddonsOnly" "operator" "Exists")) | toJson }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{ key: karpenter.sh/nodepool, operator: DoesNotExist }]
      containers: [{ name: controller, image: "unused:{{ .Chart.Version }}" }]
