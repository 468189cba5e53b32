title: The Kustomization forces a claim that shrinks
appliers:
- flux
harm:
- flux
