"""A stand-in for `cloudflared tunnel --url … --metrics …`, which reaches no network.

As in cloudflared's source, it logs to standard error, opens its metrics port only once it has a
name, gives that bare name at /quicktunnel, and answers /ready with 503 until it is connected.
It carries no traffic. Files beside it say when it connects, and keep what it was started with.
"""

import argparse
import json
import os
import signal
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("command", choices=["tunnel"])
parser.add_argument("--no-autoupdate", action="store_true")
parser.add_argument("--config")
parser.add_argument("--url", required=True)
parser.add_argument("--metrics", required=True)
options, folder = parser.parse_args(), Path(os.environ["STAND_IN_FOLDER"])
hostname = f"four-quite-random-words-{os.getpid()}.trycloudflare.com"


class Metrics(BaseHTTPRequestHandler):
    def do_GET(self):
        ready = not (folder / "connecting").exists()
        status, body = {
            "/quicktunnel": (200, {"hostname": hostname}),
            "/ready": (200 if ready else 503, {"readyConnections": int(ready)}),
        }[self.path]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
        (folder / "asked").touch()

    def log_message(self, *arguments):
        pass


settings = [name for name in os.environ if name.startswith("TUNNEL_")]
(folder / "started").write_text(json.dumps(vars(options) | {"pid": os.getpid(), "env": settings}))
print("INF Requesting new quick Tunnel on trycloudflare.com...", file=sys.stderr, flush=True)
if (folder / "offline").exists():
    sys.exit("failed to request quick Tunnel: no such host")
signal.signal(signal.SIGTERM, signal.SIG_IGN)  # it would wait out a grace period
host, port = options.metrics.split(":")
HTTPServer((host, int(port)), Metrics).serve_forever()
