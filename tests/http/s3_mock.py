"""An S3 on loopback that is as strict as Amazon's about signatures and checksums, and can be told to misbehave."""

import base64
import hashlib
import hmac
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote
from xml.sax.saxutils import escape

BUCKET, KEY, SECRET = "music", "FIRSTKEY", "the-first-secret"
AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=(\w+)/(\d{8})/([\w-]+)/s3/aws4_request, ?SignedHeaders=([\w;-]+), ?Signature=(\w+)"
)


class Refusal(Exception):
    def __init__(self, status, code, **headers):
        self.status, self.code, self.headers = status, code, headers


class Silence(Exception):
    """The request gets no answer until the mock closes."""


def signature_of(secret, scope, stamp, canonical_request):
    key = f"AWS4{secret}".encode()
    for part in scope.split("/"):
        key = hmac.digest(key, part.encode(), "sha256")
    text = "\n".join(["AWS4-HMAC-SHA256", stamp, scope, hashlib.sha256(canonical_request.encode()).hexdigest()])
    return hmac.new(key, text.encode(), "sha256").hexdigest()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def check_signature(self, mock):
        key, day, region, names, signature = AUTHORIZATION.fullmatch(self.headers["Authorization"]).groups()
        if region != mock.region:
            raise Refusal(301, "PermanentRedirect", **{"x-amz-bucket-region": mock.region})
        secret, token = mock.keys.get(key, (None, None))
        if not secret or token != self.headers["x-amz-security-token"]:
            raise Refusal(400, "ExpiredToken")
        if {name.lower() for name in self.headers if name.lower().startswith("x-amz-")} - set(names.split(";")):
            raise Refusal(403, "AccessDenied")
        # As libcurl 8.14 to 8.18 would have it, whichever is here.
        if any("+" in value for value in self.query.values()):
            raise Refusal(403, "SignatureDoesNotMatch")
        query = "&".join(f"{name}={quote(value, safe='')}" for name, value in sorted(self.query.items()))
        headers = "".join(f"{name}:{self.headers[name].strip()}\n" for name in names.split(";"))
        request = [self.command, self.path.split("?")[0], query, headers, names, self.headers["x-amz-content-sha256"]]
        scope = f"{day}/{region}/s3/aws4_request"
        if signature != signature_of(secret, scope, self.headers["x-amz-date"], "\n".join(request)):
            raise Refusal(403, "SignatureDoesNotMatch")
        mock.used_keys.append(key)

    def listing(self, mock):
        after, most = self.query.get("start-after", ""), min(int(self.query["max-keys"]), mock.page_keys)
        keys = sorted(key for key in list(mock.objects) if key.startswith(self.query.get("prefix", "")) and key > after)
        # Legal XML, which no search for "<Key>" would read.
        items = "".join(
            f"<s:Contents><s:Key >{escape(key).replace('/', '&#47;')}</s:Key></s:Contents>" for key in keys[:most]
        )
        more = f"<s:IsTruncated>{str(len(keys) > most).lower()}</s:IsTruncated>"
        token = "<s:NextContinuationToken>1a+b/c=</s:NextContinuationToken>"
        namespace = 'xmlns:s="http://s3.amazonaws.com/doc/2006-03-01/"'
        return (
            f'<?xml version="1.0"?><s:ListBucketResult {namespace}>{more}{token}{items}</s:ListBucketResult>'.encode()
        )

    def store(self, mock, body):
        digest = hashlib.sha256(body)
        if self.headers["x-amz-content-sha256"] != digest.hexdigest():
            raise Refusal(400, "XAmzContentSHA256Mismatch")
        if self.headers["x-amz-checksum-sha256"] != base64.b64encode(digest.digest()).decode():
            raise Refusal(400, "InvalidRequest")  # as a bucket with Object Lock does
        mock.objects[self.key] = body

    def outcome(self, mock, body):
        self.check_signature(mock)
        mock.trouble(self)
        if not self.key:
            return self.listing(mock)
        if self.command == "PUT":
            self.store(mock, body)
        elif self.command == "DELETE":
            mock.objects.pop(self.key, None)
        elif self.key not in mock.objects:
            raise Refusal(404, "NoSuchKey")
        return mock.objects[self.key] if self.command == "GET" else b""

    def answer(self):
        mock = self.server
        path, _, query = self.path.partition("?")
        self.key, self.query = unquote(path).removeprefix(f"/{BUCKET}/"), dict(parse_qsl(query))
        status, headers = 200, {}
        try:
            body = self.outcome(mock, self.rfile.read(int(self.headers["Content-Length"] or 0)))
        except Refusal as refusal:
            status, headers = refusal.status, refusal.headers
            body = f"<Error><Code>{refusal.code}</Code><Key>{self.headers['Authorization']}</Key></Error>".encode()
        except Silence:
            mock.closing.wait()
            self.close_connection = True
            return
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body * (self.command != "HEAD"))

    do_GET = do_HEAD = do_PUT = do_DELETE = answer


class MockS3(ThreadingHTTPServer):
    """`trouble` sees each request whose signature is good, and may raise a Refusal or Silence."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.objects, self.keys, self.used_keys = {}, {KEY: (SECRET, None)}, []
        self.region, self.page_keys, self.closing = "us-east-1", 1000, threading.Event()
        self.behave()
        self.flags = ("--blobs", f"s3://{BUCKET}/levels")
        self.endpoint = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.server_port}"}
        self.environment = {**self.endpoint, "AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, *_):
        """A client that is killed leaves broken connections."""

    def behave(self):
        self.trouble = lambda request: None

    def refuse(self, method, *troubles):
        """The next requests with this method meet these, in turn. Returns those that are still to come."""
        waiting = list(troubles)

        def trouble(request):
            if request.command == method and waiting:
                raise waiting.pop(0)

        self.trouble = trouble
        return waiting

    def blobs(self):
        return sorted(key[-64:] for key in list(self.objects) if re.fullmatch(r"levels/\w\w/\w{64}", key))

    def __exit__(self, *details):
        self.closing.set()
        self.shutdown()
        super().__exit__(*details)
