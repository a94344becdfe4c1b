"""A whole bot on the bare protocol: python wire_bot.py ws://127.0.0.1:7604 [NAME [TOKEN]]"""

import random
import secrets
import sys

import msgpack
from websockets.sync.client import connect

url = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:7604"
name = sys.argv[2] if len(sys.argv) > 2 else f"wire-{secrets.token_hex(3)}"
# The first token used with a name owns it, so give both to keep a rating between runs.
token = sys.argv[3] if len(sys.argv) > 3 else secrets.token_hex(16)

with connect(url, proxy=None) as server:
    hello = {"type": "hello", "protocol": 1, "name": name, "token": token, "kind": "bot"}
    server.send(msgpack.packb(hello | {"any_rules": True}))
    for frame in server:
        message = msgpack.unpackb(frame)
        if message["type"] == "welcome":
            rules = message["rules"]
            server.send(msgpack.packb({"type": "seek"}))
        elif message["type"] == "turn":
            game, moves = message["game"], message["moves"]
            free = [c for c in range(rules["columns"]) if moves.count(c) < rules["rows"]]
            move = {"type": "move", "game": game, "ply": len(moves), "column": random.choice(free)}
            server.send(msgpack.packb(move))
        elif message["type"] in ("end", "error"):
            print(message, flush=True)
