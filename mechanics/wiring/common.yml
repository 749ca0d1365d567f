# Read before each diagram: the parts that both rigs share.
options:
  bgcolor: WH

templates:
  - &switch
    type: Lever microswitch
    show_pincount: false
    pinlabels: [N.O., COM]
  - &servo
    type: SG90 servo
    show_pincount: false
    pinlabels: [GND, V+, SIGNAL]
  - &stylus
    type: Ring terminal on the collar
    show_pincount: false
    pinlabels: [GND]
    notes: Not needed for an Apple Pencil
  - &lever
    type: Lever connector
    show_pincount: false
    notes: All its ways are joined
