"""S3 as Amazon runs it: strict, paged, sometimes slow, and with credentials that run out."""

import json
import os
import subprocess
import time

import pytest

from tests.http.client import Server
from tests.http.s3_mock import KEY, SECRET, MockS3, Refusal, Silence
from tests.http.stores import Embedded
from tests.support import PROGRAM, refusal, run, wait_until

FILES = 12


@pytest.fixture
def s3():
    with MockS3() as mock:
        yield mock


@pytest.fixture
def old(tmp_path):
    """An embedded store with some files, whose server has stopped."""
    with Server(tmp_path, store=Embedded(tmp_path / "data")) as server:
        for number in range(FILES):
            server.ask("POST", "/v1/files", b"cue('%d')" % number)
    return server


def migrate(old, s3, **options):
    return run("migrate", "--data", old.data, *s3.flags, env=s3.environment, **options)


def problems(server):
    return server.json("GET", "/healthz")["problems"]


def test_listings_are_paged_past_other_peoples_keys(old, s3):
    s3.page_keys = 1
    s3.objects.update(dict.fromkeys(["levels/0+a", "levels/0+b", "levels/7 <&> é", f"levels/x/{'a' * 64}", "m"], b""))
    assert f"all {FILES} files are sound" in migrate(old, s3).stdout
    printed = migrate(old, s3).stdout
    assert f"Copied 0 files; {FILES} were there" in printed
    assert "more files" not in printed


def test_a_migration_rides_out_slow_down(old, s3):
    refused = []

    def slow_down(request):
        if len(s3.blobs()) >= 3 and (not refused or time.monotonic() < refused[0] + 1.5):
            refused.append(time.monotonic())
            raise Refusal(503, "SlowDown")

    s3.trouble = slow_down
    migrate(old, s3)
    assert 1 < len(refused) < 10  # it backs off
    assert s3.blobs() == sorted(old.store.blobs())


def test_a_migration_that_is_killed_in_mid_copy_goes_on(old, s3):
    stuck = []

    def stall(request):
        if request.command == "PUT" and len(s3.blobs()) == 5:
            stuck.append(request.key)
            raise Silence

    s3.trouble = stall
    words = [PROGRAM, "migrate", "--data", old.data, *s3.flags]
    with subprocess.Popen(words, env={**os.environ, **s3.environment}) as first:
        wait_until(lambda: stuck)
        first.kill()
    s3.behave()
    printed = migrate(old, s3).stdout
    assert f"Copied {FILES - 5} files; 5 were there" in printed
    assert f"all {FILES} files are sound" in printed
    assert "sound" in old.command("verify").stdout


def test_passing_faults_fail_no_track(s3, clip, tmp_path):
    with Server(tmp_path, "--cache", 0, store=s3) as server:
        codes = (Refusal(400, "IncompleteBody"), Refusal(400, "RequestTimeout"), Refusal(500, "InternalError"))
        waiting = s3.refuse("PUT", *codes)
        server.publish("a", track=server.add(clip.read_bytes()))
        assert not waiting
        assert server.ask("GET", "/v1/levels/a/audio").body.startswith(b"OggS")
        waiting = s3.refuse("GET", Silence())
        assert server.json("GET", "/v1/levels/a/timeline")["spawns"]
        assert not waiting


def test_a_lasting_refusal_is_not_tried_again(old, s3):
    waiting = s3.refuse("PUT", *[Refusal(400, "InvalidArgument")] * 2)
    message = migrate(old, s3, status=1).stderr
    assert "400 InvalidArgument" in message
    assert len(waiting) == 1
    assert KEY not in message


def test_the_right_region_is_named(old, s3, tmp_path):
    s3.region = "eu-north-1"
    assert "in the region eu-north-1, not us-east-1; set AWS_REGION=eu-north-1" in migrate(old, s3, status=1).stderr
    (tmp_path / "config").write_text("[default]\nregion = eu-north-1\n")
    s3.environment["AWS_CONFIG_FILE"] = str(tmp_path / "config")
    migrate(old, s3)


def test_a_wrong_secret_is_refused_by_the_mock(old, s3):
    s3.environment["AWS_SECRET_ACCESS_KEY"] = "another"
    assert "403 SignatureDoesNotMatch" in migrate(old, s3, status=1).stderr


def test_a_limit_that_one_put_cannot_carry_is_refused(s3, tmp_path):
    words = ("serve", "--data", tmp_path / "data", *s3.flags, "--max-bytes", 6_000_000_000)
    assert "5 GB in one PUT" in refusal(*words, env=s3.environment, status=2)


def test_renewed_credentials_are_taken_from_the_standard_file(s3, tmp_path):
    def issue(key, token):
        s3.keys = {key: (f"secret-of-{key}", token)}
        lines = ["[default]", "aws_access_key_id=WRONG", "[games]", "; a comment", f"aws_access_key_id = {key}"]
        lines += [f"aws_secret_access_key = secret-of-{key}", f"aws_session_token = {token}"]
        (tmp_path / "new").write_text("\r\n".join(lines))
        (tmp_path / "new").replace(tmp_path / "credentials")

    s3.environment = {
        **s3.endpoint,
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "credentials"),
        "AWS_PROFILE": "games",
    }
    issue("ONE", "a+/=" * 400)
    with Server(tmp_path, store=s3) as server:
        server.ask("POST", "/v1/files", b"one")
        time.sleep(0.6)  # it looks at most twice a second
        issue("TWO", "b" * 1500)
        server.ask("POST", "/v1/files", b"two")
    assert (s3.used_keys[0], s3.used_keys[-1]) == ("ONE", "TWO")
    assert "secret-of" not in server.log.read_text()


def test_a_credential_process_is_run_again_before_its_credentials_end(s3, tmp_path):
    def issue(key, seconds):
        s3.keys[key] = (SECRET, "token")
        ends = time.strftime("%Y-%m-%dT%H:%M:%S.123+02:00", time.gmtime(time.time() + 2 * 3600 + seconds))
        answer = {"Version": 1, "AccessKeyId": key, "SecretAccessKey": SECRET, "SessionToken": "token"}
        (tmp_path / "new").write_text(json.dumps({**answer, "Expiration": ends}))
        (tmp_path / "new").replace(tmp_path / "the answer")

    def uses_the_second_key():
        server.ask("POST", "/v1/files", os.urandom(8))
        return s3.used_keys[-1] == "TWO"

    command = f'echo "$AWS_PROFILE" >> {tmp_path}/runs; cat "{tmp_path}/the answer"'
    (tmp_path / "config").write_text(f"[profile games]\ncredential_process = {command}\n")
    s3.environment = {**s3.endpoint, "AWS_CONFIG_FILE": str(tmp_path / "config"), "AWS_PROFILE": "games"}
    issue("ONE", 3)
    with Server(tmp_path, store=s3) as server:
        issue("TWO", 3600)
        wait_until(uses_the_second_key)
        runs = (tmp_path / "runs").read_text()
        time.sleep(0.6)
        assert uses_the_second_key()
        assert (tmp_path / "runs").read_text() == runs
    assert set(runs.split()) == {"games"}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (None, "needs AWS_ACCESS_KEY_ID"),
        ("exit 3", "status 3"),
        ("echo hush", "no JSON"),
        ("echo {}", "no AccessKeyId"),
    ],
)
def test_with_no_credentials_nothing_is_sent(command, words, old, s3, tmp_path):
    (tmp_path / "config").write_text(f"[default]\ncredential_process = {command or ''}\n")
    s3.environment = {**s3.endpoint, "AWS_CONFIG_FILE": str(tmp_path / "config")}
    assert words in migrate(old, s3, status=1).stderr
    assert not s3.used_keys


def test_a_missing_file_of_authorities_is_named(old, s3, tmp_path):
    s3.environment["AWS_CA_BUNDLE"] = str(tmp_path / "lost.pem")
    assert f"AWS_CA_BUNDLE: cannot read {tmp_path}/lost.pem" in migrate(old, s3, status=1).stderr


def test_health_shows_a_bucket_that_takes_no_writes_until_it_does(s3, tmp_path):
    with Server(tmp_path, store=s3) as server:
        assert problems(server) == []
        s3.refuse("PUT", *[Refusal(403, "AccessDenied")] * 1000)
        server.ask("POST", "/v1/files", b"one", status=503)
        wait_until(lambda: "trouble: S3 is failing" in server.log.read_text())
        assert problems(server) == ["s3_failing"]
        assert b"warpbeat_s3_failing 1\n" in server.ask("GET", "/metrics").body
        s3.behave()
        wait_until(lambda: problems(server) == [])
