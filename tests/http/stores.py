"""What the HTTP tests keep their data in: the embedded store, or with WARPBEAT_STORE=cluster, PostgreSQL and S3."""

import contextlib
import functools
import os
import sqlite3


class Embedded:
    flags, environment = (), {}

    def __init__(self, data):
        self.data = data

    def execute(self, sql):
        with contextlib.closing(sqlite3.connect(self.data / "warpbeat.sqlite")) as database, database:
            return database.execute(sql).fetchall()

    def dump(self):
        return b"".join(path.read_bytes() for path in self.data.glob("warpbeat.sqlite*")).decode("latin-1")

    def blobs(self):
        return [path.name for path in self.data.glob("blobs/*/*")]

    def read_blob(self, blob):
        return (self.data / "blobs" / blob[:2] / blob).read_bytes()

    def write_blob(self, blob, data):
        (self.data / "blobs" / blob[:2]).mkdir(exist_ok=True)
        (self.data / "blobs" / blob[:2] / blob).write_bytes(data)


@functools.cache
def store_in(folder):
    if os.environ.get("WARPBEAT_STORE") != "cluster":
        return Embedded(folder / "data")
    from tests.cluster.services import Shared

    return Shared()
