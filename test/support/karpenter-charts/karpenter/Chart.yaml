apiVersion: v2
name: karpenter
description: A Deployment with the name, labels and placement of Karpenter's. The stand-in works while it has a ready pod.
version: 0.0.0
