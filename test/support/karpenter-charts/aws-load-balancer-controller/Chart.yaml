apiVersion: v2
name: aws-load-balancer-controller
description: A Deployment with the controller's name. The stand-in works while it has a ready pod.
version: 0.0.0
