"""A real server on loopback. Every answer is checked against the OpenAPI file."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess

import jsonschema

from tests.http.stores import store_in
from tests.support import PROGRAM, ROOT, run, schema, wait_until

TOKEN = "a-token-for-the-tests"
API = schema("openapi.json")


def check_against_openapi(method, path, reply):
    patterns = (p for p in API["paths"] if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", p), path.split("?")[0]))
    operation = API["paths"].get(next(patterns, None), {}).get(method.lower())
    if reply.status >= 400:
        described = API["components"]["responses"]["Problem"]
    else:
        described = operation["responses"][str(reply.status)]
    if "content" not in described:
        assert not reply.body
        return
    content = described["content"][reply.headers.get_content_type()]
    if "schema" in content and reply.status != 206 and not reply.getheader("Content-Encoding"):
        reply.json = json.loads(reply.body)
        resolver = jsonschema.RefResolver((ROOT / "schemas/openapi.json").as_uri(), API)
        jsonschema.Draft202012Validator(content["schema"], resolver).validate(reply.json)


class Server:
    def __init__(self, folder, *flags, token=TOKEN, store=None, program=PROGRAM):
        self.store = store or store_in(folder)
        self.data, self.log, self.flags, self.token = folder / "data", folder / "log", flags, token
        self.program = program
        self.start()

    def start(self):
        words = [self.program, "serve", "--data", self.data, *self.store.flags, "--port", "0", *map(str, self.flags)]
        with self.log.open("a") as log:
            environment = {**os.environ, **self.store.environment, "WARPBEAT_TOKEN": self.token or ""}
            self.process = subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, stderr=log, text=True)
        self.port = int(re.search(r":(\d+)/", self.process.stdout.readline())[1])

    def command(self, *words, **options):
        """Runs one of those that look after its store."""
        return run(*words, "--data", self.data, *self.store.flags, env=self.store.environment, **options)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        self.process.stdout.close()
        assert self.process.wait(60) == (0 if number == signal.SIGTERM else -number), self.log.read_text()[-3000:]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.stop()

    def ask(self, method, path, body=None, status=None, token=True, patience=120, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if token and (secret := self.token if token is True else token):
            headers["Authorization"] = f"Bearer {secret}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=patience)
        try:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
            reply = connection.getresponse()
            reply.body = reply.read()
        finally:
            connection.close()
        wanted = status if isinstance(status, tuple) else [status] if status else range(200, 300)
        assert reply.status in wanted, (reply.status, reply.body[:500])
        if method not in ("HEAD", "OPTIONS"):
            check_against_openapi(method, path, reply)
        return reply

    def json(self, *words, **options):
        return self.ask(*words, **options).json

    def settled(self, track):
        return wait_until(lambda: (s := self.json("GET", f"/v1/tracks/{track}"))["status"] in ("ready", "failed") and s)

    def add(self, data):
        track = self.json("POST", "/v1/tracks?name=clip.wav", data)["id"]
        assert self.settled(track)["status"] == "ready"
        return track

    def publish(self, name, **design):
        revision = self.json("PUT", f"/v1/levels/{name}", design)["revision"]
        self.ask("POST", f"/v1/levels/{name}/publish", {"revision": revision})
        return revision

    def begin_upload(self, length, extra=""):
        link = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        head = f"POST /v1/tracks HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.token}\r\n{extra}"
        link.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode())
        return link

    def scratch(self):
        return list((self.data / "scratch").iterdir())

    def children(self):
        tasks = list(os.scandir(f"/proc/{self.process.pid}/task"))
        listing = subprocess.run(["cat", *(f"{task.path}/children" for task in tasks)], capture_output=True)
        return [int(word) for word in listing.stdout.split()]
