"""Serve chdb, the ClickHouse engine as a library, through as much of ClickHouse's HTTP interface as the tests use.

Usage: chdb_server.py DATA_DIR PORT
"""

import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb

NOT_SETTINGS: set[str] = {"database", "default_format", "query_id", "wait_end_of_query"}


def run(sql: str, parameters: dict[str, str]) -> bytes:
    """Run SQL on a connection of its own, since readonly=1 cannot be undone."""
    connection = chdb.connect(sys.argv[1])
    try:
        connection.query(f"USE `{parameters.get('database', 'default')}`")
        settings = [f"{name} = '{value}'" for name, value in parameters.items() if name not in NOT_SETTINGS]
        if settings:
            connection.query("SET " + ", ".join(settings))
        return bytes(connection.query(sql, parameters.get("default_format", "TabSeparated")).bytes())
    finally:
        connection.close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        sql = self.rfile.read(int(self.headers["Content-Length"])).decode()
        try:
            status, body = 200, run(sql, dict(parse_qsl(urlsplit(self.path).query)))
        except RuntimeError as error:
            status, body = 500, str(error).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    keeps_engine_running = chdb.connect(sys.argv[1])
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
