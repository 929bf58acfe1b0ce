"""A loopback service whose simulated replies hold drafts, asides, thinking and other noise."""

import json
import random
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHOICES = [
    "{0}",
    "{0}\n\nOption {1} is implausible.",
    "Option {1} cannot be. So the likeliest statement is **{0}**.",
    "[THINK]{1}[/THINK]\nThe answer is {0}.",
    "It could be either.",
]
NAMES = [
    "{0}, {1}",
    "{0}\n\n{2} is affected only indirectly.",
    "- {2}: No\n- {0}: Yes",
    "<think>{2}?</think>{0} and {1}",
    "**none**\n\n{2} is only correlated.",
]
EDGES = [
    "Removed edges:\n- {3} -> {0} (impossible)\n\nImproved graph:\n1. {0} -> {1}\n2. {1} -> {2}",
    "Draft:\n1. {0} -> {3}\n\nWait, no.\n\nFinal answer:\n1. {0} -> {1}\n2. {2} -> {3}\nEND",
    "[THINK]\n{2} -> {0}\n[/THINK]\n1. {0} -> {1}\n2. {1} -> {3}\n3. ~~{3} -> {2}~~",
    '{{"edges": [["{0}", "{1}"], ["{2}", "{1}"]], "removed": [["{3}", "{0}"]]}}',
    "1. {0} -> {1}\n2. {0} -> {2}\n3. {2} -> {3}",
]
FINISHES = ["stop"] * 8 + ["length", "model_length"]


def wordy_reply(prompt, chance):
    names = re.findall(r"^- ([^:\n]+)", prompt, re.MULTILINE)
    if "Answer with one letter" in prompt:
        return chance.choice(CHOICES).format(*chance.sample("AB", 2))
    styles = NAMES if "names only" in prompt else EDGES
    return chance.choice(styles).format(*chance.sample(names, 4))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        chance = self.server.chance
        text = self.server.reply(request["messages"][-1]["content"], chance)
        choice = {
            "message": {"role": "assistant", "content": text},
            "finish_reason": chance.choice(self.server.finishes),
        }
        # Far fewer tokens than any prompt has, which the release let pass.
        usage = {"prompt_tokens": self.server.prompt_tokens, "completion_tokens": 9}
        body = json.dumps({"model": request["model"], "choices": [choice], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(reply=wordy_reply, finishes=FINISHES, prompt_tokens=20):
    """Gives the service's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.chance, server.reply = random.Random(0), reply
        server.finishes, server.prompt_tokens = finishes, prompt_tokens
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
