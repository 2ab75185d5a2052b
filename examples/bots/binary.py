"""A WumpusWars bot that speaks the binary form of the protocol. Play it as 'exec:python3 binary.py'."""

import json
import struct
import sys

requests, replies = sys.stdin.buffer, sys.stdout.buffer

requests.readline()  # the greeting
print(json.dumps({"protocol": 1, "batch": True, "binary": True}), flush=True)
view = json.loads(requests.readline())["view"]
print("{}", flush=True)
at = {field["name"]: 16 + field["offset"] for field in view["observation"]["fields"]}

while header := requests.read(16):
    turns, stride, _, _ = struct.unpack("<IIII", header)
    rows = [requests.read(stride) for _ in range(turns)]
    replies.write(struct.pack("<II", turns, 0))
    for row in rows:
        (room,) = struct.unpack_from("<h", row, at["room"])
        (exits,) = struct.unpack_from("<h", row, at["legal_count"])
        (arrows,) = struct.unpack_from("<i", row, at["arrows"])
        (target,) = struct.unpack_from("<h", row, at["legal_moves"] + 2 * (room % exits))
        replies.write(struct.pack("<i?3x", target, row[at["wumpus"]] and arrows > 0))
    replies.flush()
