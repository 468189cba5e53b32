title: A replaced Job lacks the selector that the server gave it
appliers:
- argocd
