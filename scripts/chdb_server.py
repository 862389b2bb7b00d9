"""Serve chdb, the ClickHouse engine as a library, through as much of ClickHouse's HTTP interface as the tests use.

Usage: chdb_server.py DATA_DIR PORT

Each user gets the settings profile of the same name. Passwords are not checked.
"""

import sys
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Final
from urllib.parse import parse_qsl, urlsplit

import chdb

NOT_SETTINGS: Final = frozenset({"database", "default_format", "query_id", "wait_end_of_query"})

CONFIG: Final = """<clickhouse>
  <users_config>{path}</users_config>
  <users><default><password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile></default></users>
  <profiles>
    <default/>
    <hurried><max_execution_time>3</max_execution_time></hurried>
    <constrained><constraints>
      <max_execution_time><max>3</max></max_execution_time><max_query_size><readonly/></max_query_size>
    </constraints></constrained>
    <cutting><max_rows_to_group_by>100</max_rows_to_group_by><group_by_overflow_mode>break</group_by_overflow_mode></cutting>
    <careless><constraints><join_use_nulls><readonly/></join_use_nulls></constraints></careless>
  </profiles>
</clickhouse>"""


def run(engine: str, user: str, sql: str, parameters: dict[str, str]) -> bytes:
    """Run SQL on a connection of its own, since readonly=1 cannot be undone."""
    connection = chdb.connect(engine)
    try:
        connection.query(f"USE `{parameters.get('database', 'default')}`")
        connection.query(f"SET profile = '{user}'")
        settings = [f"{name} = '{value}'" for name, value in parameters.items() if name not in NOT_SETTINGS]
        if settings:
            connection.query("SET " + ", ".join(settings))
        return bytes(connection.query(sql, parameters.get("default_format", "TabSeparated")).bytes())
    finally:
        connection.close()


def serve(data: Path, port: int) -> None:
    data.mkdir(exist_ok=True)
    config = data / "config.xml"
    config.write_text(CONFIG.format(path=config))
    engine = f"{data}?config-file={config}"

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sql = self.rfile.read(int(self.headers["Content-Length"])).decode()
            user, _, _ = b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode().partition(":")
            try:
                status, body = 200, run(engine, user, sql, dict(parse_qsl(urlsplit(self.path).query)))
            except RuntimeError as error:
                status, body = 500, str(error).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    # The engine stops when its last connection closes.
    with chdb.connect(engine):
        ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()


if __name__ == "__main__":
    serve(Path(sys.argv[1]).absolute(), int(sys.argv[2]))
