{{- $kinds := list (list "karpenter.sh" "NodePool" "nodepools") (list "karpenter.sh" "NodeClaim" "nodeclaims") (list "karpenter.k8s.aws" "EC2NodeClass" "ec2nodeclasses") }}
{{- range $kinds }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ index . 2 }}.{{ index . 0 }}
  annotations: {{ $.Values.additionalAnnotations | default dict | toJson }}
spec:
  group: {{ index . 0 }}
  scope: Cluster
  names: { kind: {{ index . 1 }}, plural: {{ index . 2 }} }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
{{- end }}
