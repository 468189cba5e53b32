title: An object that is only created is changed
appliers:
- flux
harm:
- flux
