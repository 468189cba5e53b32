appliers:
  - kubectl
  - helm3
drift:
  - manager: another-manager
    object: CSINode/sample
    patch:
      spec:
        drivers: []
title: An entry is edited in a required list that another manager has emptied
