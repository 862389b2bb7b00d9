#!/usr/bin/env bash
# Runs the conformance suite against real servers, which it installs, starts on loopback and stops. For Debian, as root,
# with Java 25 and the Python of .python-version.
# With arguments it runs them in place of the suite, with the servers' URLs in JOINERY_TEST_* variables.
set -euo pipefail
cd "$(dirname "$0")/.."

python=$PWD/scripts/python.sh
cache=${ENGINES_CACHE:-$PWD/.cache/engines}
scratch=$(mktemp -d)
chmod 755 "$scratch"
password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' ')
servers=() names=() ports=()

stop() {
  trap '' INT TERM
  for pid in "${servers[@]}"; do kill "$pid" 2>/dev/null || true; done
  wait
  rm -rf "$scratch"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

install_missing() {
  local packages=(postgresql clickhouse-common openssl)
  if ! java --version 2>/dev/null | grep '^[a-z]* 25' >/dev/null; then
    echo "Spark is tested on Java 25: put it on the PATH" >&2
    exit 1
  fi
  mkdir -p "$cache"
  if ! dpkg -s "${packages[@]}" >/dev/null 2>&1 || [ ! -d "$cache/clickhouse" ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-upgrade "${packages[@]}" >/dev/null
    # Unpacked and not installed, which would start a service.
    (cd "$scratch" && apt-get download -qq clickhouse-server 2>/dev/null && dpkg -x clickhouse-server_*.deb "$cache/clickhouse")
  fi
  "$python" true
}

free_port() { "$python" python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

# start NAME PORT COMMAND... runs a server until the script ends.
start() {
  (cd "$scratch" && exec "${@:3}") >"$scratch/$1.log" 2>&1 &
  servers+=($!) names+=("$1") ports+=("$2")
}

# await NAME PORT PID waits until a server listens.
await() {
  local name=$1 port=$2 pid=$3
  for _ in $(seq 360); do
    if (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then return; fi
    kill -0 "$pid" 2>/dev/null || break
    sleep 0.5
  done
  tail -n 30 "$scratch/$name.log" >&2
  echo "$name did not start" >&2
  exit 1
}

make_certificate() {
  openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 \
    -keyout "$scratch/key.pem" -out "$scratch/certificate.pem" 2>/dev/null
  chown postgres "$scratch/key.pem"
  export JOINERY_TEST_CERTIFICATE=$scratch/certificate.pem JOINERY_TEST_KEY=$scratch/key.pem
}

start_postgres() {
  local port bin as_postgres=(setpriv --reuid postgres --regid postgres --clear-groups)
  port=$(free_port) bin=$(find /usr/lib/postgresql -name bin | sort -V | tail -n 1)
  install -d -o postgres "$scratch/postgres"
  echo "$password" >"$scratch/password"
  (cd "$scratch" && "${as_postgres[@]}" "$bin/initdb" -D postgres -E UTF8 --no-locale --no-sync -A scram-sha-256 --pwfile password >/dev/null)
  start postgres "$port" "${as_postgres[@]}" "$bin/postgres" -D postgres -h 127.0.0.1 -p "$port" -k '' -F \
    -c ssl=on -c "ssl_cert_file=$JOINERY_TEST_CERTIFICATE" -c "ssl_key_file=$JOINERY_TEST_KEY"
  export JOINERY_TEST_POSTGRES=postgres://postgres:$password@127.0.0.1:$port/postgres
}

start_spark() {
  local port
  port=$(free_port)
  start spark "$port" "$python" env "SPARK_CONNECT_AUTHENTICATE_TOKEN=$password" SPARK_LOCAL_IP=127.0.0.1 \
    spark-submit --class org.apache.spark.sql.connect.service.SparkConnectServer --master 'local[2]' \
    --driver-java-options -XX:TieredStopAtLevel=1 --conf spark.ui.enabled=false --conf spark.sql.shuffle.partitions=2 \
    --conf spark.connect.grpc.binding.address=127.0.0.1 --conf "spark.connect.grpc.binding.port=$port" \
    --conf spark.driver.bindAddress=127.0.0.1 --conf spark.driver.host=127.0.0.1 spark-internal
  export JOINERY_TEST_SPARK="sc://127.0.0.1:$port/;token=$password"
}

# No modern ClickHouse server is packaged. chdb is the modern engine, and Debian's old server has the real HTTP interface.
start_clickhouse() {
  local port user="<password>$password</password><networks><ip>127.0.0.1</ip></networks><quota>default</quota>"
  port=$(free_port)
  start chdb "$port" "$python" python "$PWD/scripts/chdb_server.py" "$scratch/chdb" "$port"
  export JOINERY_TEST_CLICKHOUSE=clickhouse://default:$password@127.0.0.1:$port/
  port=$(free_port)
  cat >"$scratch/clickhouse.xml" <<XML
<yandex>
  <logger><console>1</console><level>warning</level></logger>
  <listen_host>127.0.0.1</listen_host><http_port>$port</http_port><timezone>UTC</timezone>
  <path>$scratch/clickhouse/</path><mark_cache_size>100000000</mark_cache_size><users_config>$scratch/clickhouse.xml</users_config>
  <profiles>
    <default/><locked><readonly>1</readonly></locked><reading><readonly>2</readonly></reading>
  </profiles>
  <users>
    <default>$user<profile>default</profile></default>
    <locked>$user<profile>locked</profile></locked>
    <reading>$user<profile>reading</profile></reading>
  </users>
  <quotas><default/></quotas>
</yandex>
XML
  start clickhouse "$port" "$cache/clickhouse/usr/sbin/clickhouse-server" "--config-file=$scratch/clickhouse.xml"
  export JOINERY_TEST_OLD_CLICKHOUSE=clickhouse://default:$password@127.0.0.1:$port/
}

install_missing
make_certificate
start_spark
start_postgres
start_clickhouse
for i in "${!servers[@]}"; do await "${names[i]}" "${ports[i]}" "${servers[i]}"; done
[ $# -gt 0 ] || set -- go test -count=1 -timeout 30m -v ./engine/source/conformance
"$@"
