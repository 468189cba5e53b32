title: A chart's crds/ folder gains a field that its resource uses
appliers:
- argocd
