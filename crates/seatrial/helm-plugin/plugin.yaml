# Helm 3 and Helm 4 both read this format. The seatrial program must be on PATH.
name: seatrial
version: 0.1.0
usage: say what an upgrade will do, before it does it
description: Takes the arguments of `helm upgrade`, and plans that upgrade.
platformCommand:
  - command: seatrial helm
