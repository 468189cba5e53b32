title: An autoscaler with a memory metric moves back to v1
