appliers:
  - server-side
drift:
  - manager: another-manager
    object: HorizontalPodAutoscaler/sample
    patch:
      spec:
        metrics:
          - pods:
              metric:
                name: requests
                selector:
                  matchLabels:
                    app: queue
              target:
                averageValue: 1k
                type: AverageValue
            type: Pods
title: An apply in autoscaling/v1 changes the metrics that another manager set in v2
