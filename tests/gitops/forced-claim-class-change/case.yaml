title: A forced claim changes its class
appliers:
- flux
harm:
- flux
