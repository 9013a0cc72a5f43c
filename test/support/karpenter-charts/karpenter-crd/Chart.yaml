apiVersion: v2
name: karpenter-crd
description: The kinds that the stand-in for Karpenter needs. They accept any field.
version: 0.0.0
