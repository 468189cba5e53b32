title: A refusal in one wave stops the next
appliers:
- argocd
