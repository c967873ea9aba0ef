"""Usage: oldest.py CHDB_FOLDER DATA_FOLDER

Serves the oldest ClickHouse that opine supports, and prints its port. That engine comes only as a
Python module, and cannot listen. So this speaks as much of its HTTP interface as clickhouse-go
uses, without compression or logins. It ends when its input does.
"""

import email.parser
import http.server
import os
import sys
import tempfile
import threading
import urllib.parse

os.chdir(sys.argv[1])  # The module finds its libraries from here.
sys.path.insert(0, sys.argv[1])
import _chdb  # noqa: E402

DATA = sys.argv[2]
FIRST = _chdb.connect(DATA)  # The engine stops when it has no connection.
HELLO = "SELECT displayName(), version(), revision(), timezone()"
NOT_SETTINGS = {"database", "default_format", "client_protocol_version", "query"}


def hello(session):
    """Answers the driver's first query with revision 0, so that it expects plain Native from then on."""

    def string(text):
        return bytes([len(text)]) + text.encode()

    def column(name, kind, value):
        return string(name) + string(kind) + b"\0" + value

    version = session.query("SELECT version()", "TSV").bytes().decode().strip()
    block_info, four_columns_of_one_row = b"\1\0\2\xff\xff\xff\xff\0", b"\4\1"
    return (
        block_info
        + four_columns_of_one_row
        + column("name", "String", string("oldest"))
        + column("version", "String", string(version))
        + column("revision", "UInt32", bytes(4))
        + column("zone", "String", string("UTC"))
    )


def insert(session, statement, block):
    with tempfile.NamedTemporaryFile(dir=DATA) as file:
        file.write(block)
        file.flush()
        session.query(f"{statement} FROM INFILE '{file.name}' FORMAT Native", "Native")


def form_parts(content_type, body):
    form = email.parser.BytesParser().parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    return {
        part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
        for part in form.get_payload()
    }


def answer(session, options, content_type, body):
    session.query(f"USE `{options['database']}`", "Native")
    if body == HELLO.encode():
        return hello(session)
    if content_type.startswith("multipart/"):
        tables = form_parts(content_type, body)
        body = tables.pop("query")
        for name, block in tables.items():
            del options[name + "_format"]
            session.query(f"CREATE TEMPORARY TABLE {name} ({options.pop(name + '_structure')})", "Native")
            insert(session, f"INSERT INTO {name}", block)
    settings = [f"{name} = '{value}'" for name, value in options.items() if name not in NOT_SETTINGS]
    if settings:
        session.query("SET " + ", ".join(settings), "Native")
    if "query" in options:
        insert(session, options["query"].removesuffix("FORMAT Native"), body)
        return b""
    # This engine never gets round to removing a dropped table, so waiting for that would not end.
    return session.query(body.decode().rstrip().removesuffix(" SYNC"), "Native").bytes()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        options = dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.path).query))
        body, session = self.read_body(), _chdb.connect(DATA)
        try:
            status, reply = 200, answer(session, options, self.headers.get("Content-Type", ""), body)
        except RuntimeError as error:
            status, reply = 500, str(error).encode()
        finally:
            session.close()
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def read_body(self):
        if "Content-Length" in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"]))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, *_):
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
os._exit(0)
