"""A bot in a process of its own. Its arguments are a behavior, and a file to record events in."""

import json
import os
import subprocess
import sys
import time

habit, *diary = sys.argv[1:]


def note(*words):
    for path in diary:
        with open(path, "a") as file:
            print(*words, file=file)


note("start", os.getpid())
if habit == "parent":
    note("start", subprocess.Popen([sys.executable, "-c", "import time; time.sleep(1000)"]).pid)
for number, line in enumerate(sys.stdin):
    note("request", line.strip())
    answer = json.loads(line)["moves"][0]["move"]
    match habit if number else "first":
        case "hang" | "parent":
            time.sleep(1000)
        case "flood":
            while True:
                sys.stdout.write("x" * 10_000)
        case "chatter":
            sys.stderr.write("thinking\n" * 20_000)
        case "crash":
            sys.exit("out of \x1b[2J ideas")
        case "throw":
            sys.stderr.write("Error: out of ideas\n" + "    at frame\n" * 500 + "    at main\n")
            sys.exit(3)
        case "abort":
            os.kill(os.getpid(), 9)
        case "punctual":
            time.sleep(json.loads(line)["seconds"])
        case "nonsense":
            answer = "resign"
        case "illegal":
            answer = "1@99,99"
    print(answer, end="\r\n", flush=True)
note("closed", os.getpid())
if habit == "deaf":
    time.sleep(1000)
