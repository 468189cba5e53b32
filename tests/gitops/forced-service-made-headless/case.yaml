title: A forced Service becomes headless
appliers:
- argocd
- flux
