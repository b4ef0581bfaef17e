"""A real PostgreSQL and a real S3 server, on loopback, for as long as the tests run."""

import atexit
import contextlib
import functools
import hashlib
import itertools
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg2

from tests.support import tool, wait_until

PASSWORD, KEY, SECRET = "the-database-password", "THEACCESSKEY", "the-secret-of-the-bucket"
# Below the range that the kernel hands out, so that no client takes the port of a server that is restarting.
PORTS = itertools.count(10000 + os.getpid() % 200 * 50)


def free_port():
    for port in PORTS:
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Service:
    """A program in a process group of its own, which can be stopped, frozen and started again."""

    user = None

    def __init__(self):
        self.folder, self.port, self.process = Path(tempfile.mkdtemp(prefix="warpbeat-cluster-")), free_port(), None
        atexit.register(self.remove)

    def start(self):
        with (self.folder / "log").open("a") as log:
            options = {"stdout": log, "stderr": log, "cwd": self.folder, "start_new_session": True}
            self.process = subprocess.Popen(list(map(str, self.command)), user=self.user, **options)

        def ready():
            assert self.process.poll() is None, (self.folder / "log").read_text()[-3000:]
            return self.answers()

        wait_until(ready)

    def signal(self, number):
        """PostgreSQL's backends each have a group of their own."""
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()
        for pid in (self.process.pid, *map(int, children)):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    @contextlib.contextmanager
    def frozen(self):
        self.signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal(signal.SIGCONT)

    @contextlib.contextmanager
    def stopped(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(120)
        try:
            yield
        finally:
            self.start()

    def remove(self):
        if self.process and self.process.poll() is None:
            self.signal(signal.SIGQUIT)
            self.process.wait(60)
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Service):
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    stop_signal = signal.SIGQUIT  # as a crash: it recovers from its log

    def __init__(self):
        super().__init__()
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: int(path.parent.name))
        if self.user:
            shutil.chown(self.folder, self.user)
        self.make_data()
        self.command = [self.programs / "postgres", "-D", "data", "-p", self.port, "-h", "127.0.0.1", "-k", ""]
        self.start()

    def make_data(self):
        (self.folder / "password").write_text(PASSWORD)
        # A locale that sorts unlike bytes, as most installations have.
        locale = ("--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en")
        words = ("-D", "data", "-U", "warpbeat", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", *locale)
        tool(self.programs / "initdb", *words, cwd=self.folder, user=self.user)

    def url(self, name):
        return f"postgres://warpbeat:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def execute(self, name, sql):
        with contextlib.closing(psycopg2.connect(self.url(name))) as link:
            link.autocommit = True
            cursor = link.cursor()
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else None

    def answers(self):
        with contextlib.suppress(psycopg2.OperationalError):
            return self.execute("postgres", "SELECT 1")


class Standby(Postgres):
    def __init__(self, primary):
        self.primary = primary
        super().__init__()

    def make_data(self):
        words = ("-D", "data", "-d", self.primary.url(""), "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
        tool(self.programs / "pg_basebackup", *words, cwd=self.folder, user=self.user)


class Seaweed(Service):
    stop_signal = signal.SIGTERM

    def __init__(self):
        super().__init__()
        identity = {"name": "tests", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.url = f"http://127.0.0.1:{self.port}"
        ports = [
            "master.port",
            "volume.port",
            "filer.port",
            *(f"{part}.port.grpc" for part in ("master", "volume", "filer", "s3")),
        ]
        self.command = [
            os.environ.get("WEED", "weed"),
            *("server", "-dir=.", "-ip=127.0.0.1", "-s3", f"-s3.port={self.port}", "-s3.config=s3.json"),
            *("-s3.port.iceberg=0", "-master.telemetry=false", "-master.volumeSizeLimitMB=2000", "-volume.max=30"),
            *("-master.peers=none", "-volume.preStopSeconds=0", "-volume.minFreeSpace=10MiB"),
            *(f"-{part}.localSocket={self.folder}/{part}.sock" for part in ("filer", "s3")),
            *(f"-{name}={free_port()}" for name in ports),
        ]
        self.start()

    def ask(self, method, path, body=b""):
        words = [
            "--aws-sigv4",
            "aws:amz:us-east-1:s3",
            "--user",
            f"{KEY}:{SECRET}",
            "--noproxy",
            "*",
            "--max-time",
            "60",
        ]
        words += [
            "-H",
            f"x-amz-content-sha256: {hashlib.sha256(body).hexdigest()}",
            *(["--data-binary", "@-", "-H", "Content-Type: application/octet-stream"] * bool(body)),
        ]
        return tool("curl", "-fsS", "-X", method, *words, f"{self.url}/{path}", input=body).decode("latin-1")

    def answers(self):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.ask("PUT", "music")
        with contextlib.suppress(subprocess.CalledProcessError):
            for _ in range(3):  # the first write starts volumes growing, and the next ones wait for that
                self.ask("PUT", "music/probe", b"ready")
            return self.ask("GET", "music/probe") == "ready"


postgres, seaweed = functools.cache(Postgres), functools.cache(Seaweed)


class Shared:
    """A database and a prefix of its own."""

    numbers = itertools.count()

    def __init__(self):
        self.name = f"store{next(self.numbers)}"
        postgres().execute("postgres", f"CREATE DATABASE {self.name}")
        self.flags = ("--database", postgres().url(self.name), "--blobs", f"s3://music/a/{self.name}")
        self.environment = {
            "AWS_ENDPOINT_URL": seaweed().url,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
        }

    def execute(self, sql):
        return postgres().execute(self.name, sql)

    def dump(self):
        return tool(postgres().programs / "pg_dump", postgres().url(self.name)).decode()

    def key(self, blob):
        return f"music/a/{self.name}/{blob[:2]}/{blob}"

    def read_blob(self, blob):
        return seaweed().ask("GET", self.key(blob)).encode("latin-1")

    def write_blob(self, blob, data):
        seaweed().ask("PUT", self.key(blob), data)

    def blobs(self):
        listing = seaweed().ask("GET", f"music/?list-type=2&prefix=a%2F{self.name}%2F")
        return re.findall(r"([0-9a-f]{64})</Key>", listing)
