import contextlib
import itertools
import os
import signal
import subprocess

import pytest

from tests.cluster.services import KEY, PASSWORD, SECRET, Shared
from tests.http.client import Server
from tests.support import PROGRAM, wait_until

# The database itself notes each time that a track becomes ready.
AUDIT = """
CREATE TABLE readied (id TEXT);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO readied VALUES (NEW.id); RETURN NEW; END';
CREATE TRIGGER note AFTER UPDATE OF status ON tracks FOR EACH ROW WHEN (NEW.status = 'ready') EXECUTE FUNCTION note();
"""


class Worker:
    def __init__(self, folder, store, *flags):
        self.log = folder / "log"
        words = [PROGRAM, "worker", "--data", folder.parent / "workers", *store.flags, "--workers", 1, *flags]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(list(map(str, words)), env={**os.environ, **store.environment}, stderr=log)
        self.says("working on")

    def says(self, words):
        wait_until(lambda: words in self.log.read_text())

    def end(self):
        if self.process.poll() != -signal.SIGKILL:
            self.process.send_signal(signal.SIGCONT)
            self.process.terminate()
            assert self.process.wait(60) == 0, self.log.read_text()[-3000:]

    def kill(self):
        self.process.kill()
        self.process.wait()


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.store, self.numbers = folder, stack, Shared(), itertools.count()

    def new_folder(self):
        (path := self.folder / f"process{next(self.numbers)}").mkdir()
        return path

    def front(self, *flags):
        return self.stack.enter_context(Server(self.new_folder(), "--workers", 0, *flags, store=self.store))

    def worker(self, *flags):
        worker = Worker(self.new_folder(), self.store, *flags)
        self.stack.callback(worker.end)
        return worker

    def audit(self):
        self.store.execute(AUDIT)
        return lambda: sorted(row[0] for row in self.store.execute("SELECT id FROM readied"))


@pytest.fixture
def cluster(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path, stack)
    for log in tmp_path.glob("*/log"):
        assert not any(secret in log.read_text() for secret in (PASSWORD, KEY, SECRET))
