# One defender's game, in the variables of the Battleships role for Ansible.
shots: [e5, f6, c2, g8, g9, b7, c7]

spysub1_accesscode: 8
spysub2_accesscode: 14

ships:
  - name: carrier
    health: 5
    location: [j2, j3, j4, j5, j6]
  - name: battleship
    health: 4
    location: [b2, c2, d2, e2]
  - name: destroyer
    health: 3
    location: [e10, f10, g10]
  - name: submarine
    health: 3
    location: [g4, g5, g6]
  - name: patrolboat
    health: 2
    location: [b7, c7]
