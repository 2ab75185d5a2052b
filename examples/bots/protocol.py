"""A WumpusWars bot that speaks the protocol itself: --bot 'exec:python3 examples/bots/protocol.py'."""

import json
import random
import sys

greeting = json.loads(sys.stdin.readline())
print(json.dumps({"protocol": 1}), flush=True)

for line in sys.stdin:
    turn = json.loads(line)
    if "start" in turn:
        random.seed(turn["start"]["seed"])
    senses = turn["observation"]
    action = {"shoot": senses["wumpus"] and senses["arrows"] > 0, "room": random.choice(senses["legal_moves"])}
    print(json.dumps({"action": action}), flush=True)
