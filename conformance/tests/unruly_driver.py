"""A driver that can add pods to a queue, and goes wrong as told when it is given the pod `bad`.

It starts a child, and leaves a file named for each of the two process ids in ./pids.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

HELLO = {"protocol": 1, "name": "unruly", "version": "1.2.3", "offers": {"queue": ["add"]}}


def say(message):
    print(json.dumps(message), flush=True)


def state(active):
    others = dict.fromkeys(("backoff", "parked", "in_flight", "held", "patched"), ())
    return {"active": active, "waiting": 0, "refusals": {}, **others}


def hang(_):
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    Path("hanging").touch()
    time.sleep(300)


def flood(stream, text):
    while True:
        stream.write(text * 10_000)
        stream.flush()


def answer_twice(good):
    say({"state": good})
    for _ in sys.stdin:  # one reply behind from here on, and never two at once
        say({"state": good})


FAULTS = {
    "none": lambda good: say({"state": good}),
    "crash": lambda _: os._exit(7),
    "quit": lambda _: os._exit(0),
    "killed": lambda _: os.kill(os.getpid(), signal.SIGKILL),
    "hang": hang,
    "endless-line": lambda _: flood(sys.stdout, "x"),
    "endless-lines": lambda good: flood(sys.stdout, json.dumps({"state": good}) + "\n"),
    "endless-stderr": lambda _: flood(sys.stderr, "noise\n"),
    "junk": lambda _: print("\x1b[2Jstarting up", flush=True),
    "not-utf-8": lambda _: os.write(1, b"\xff\xfe\n"),
    "not-an-object": lambda _: say([]),
    "no-state": lambda _: say({}),
    "partial-state": lambda good: say({"state": {"active": good["active"]}}),
    "wrong-type": lambda good: say({"state": {**good, "active": "bad"}}),
    "wrong-among": lambda good: say({"state": good, "among": "bad"}),
    "short-among": lambda good: say({"state": good, "among": []}),
    "error": lambda _: say({"error": "the queue is on fire"}),
    "answers-twice": answer_twice,
}


def main(fault, hello="{}"):
    child = subprocess.Popen(["sleep", "300"], stdin=subprocess.DEVNULL)
    Path("pids").mkdir(exist_ok=True)
    for pid in (os.getpid(), child.pid):
        Path("pids", str(pid)).touch()
    say(HELLO | json.loads(hello))
    active = []
    for line in sys.stdin:
        request = json.loads(line)
        active = [*active, request["pod"]] if request["verb"] == "add" else []
        if request["verb"] == "end":
            say({"restart": fault == "none"})
        elif request.get("pod") == "bad":
            print("last words", file=sys.stderr, flush=True)
            FAULTS[fault](state(active))
        else:
            say({"state": state(active)})


if __name__ == "__main__":
    main(*sys.argv[1:])
