# Shared by the scripts that run the WAR on a real server. Expects $root and $kind (wildfly or liberty).
# shellcheck shell=bash

servers=$root/target/servers
password=${SERVER_PASSWORD:-$(od -An -N9 -tx1 /dev/urandom | tr -d ' ')}

# Makes $1 a new server instance with the shipped configuration, and a user for each role.
configure() {
  base=$1
  rm -rf "$base"
  if [ "$kind" = wildfly ]; then
    config=$base/configuration
    mkdir -p "$base/deployments"
    cp -r "$servers"/wildfly-*/standalone/configuration "$base"
    JAVA_OPTS="-Djboss.server.base.dir=$base -XX:TieredStopAtLevel=1" \
      sh "$servers"/wildfly-*/bin/jboss-cli.sh --file="$root/src/dist/wildfly.cli" >"$base/configure.log"
    for role in sender reader operator; do
      sh "$servers"/wildfly-*/bin/add-user.sh -sc "$config" -s -a -u $role -p "$password" -g textspool-$role
    done
  else
    config=$base/servers/textspool
    mkdir -p "$config/dropins"
    cp "$root/src/dist/server.xml" "$config"
    cp "$servers"/h2.jar "$config"
    cat >"$config/users.xml" <<XML
<server>
  <basicRegistry realm="textspool">
    <user name="sender" password="$password"/>
    <user name="reader" password="$password"/>
    <user name="operator" password="$password"/>
    <group name="textspool-sender"><member name="sender"/></group>
    <group name="textspool-reader"><member name="reader"/></group>
    <group name="textspool-operator"><member name="operator"/></group>
  </basicRegistry>
</server>
XML
  fi
  : >"$config/textspool.properties"
}

# Builds, fetches and configures, starts the sandbox with the given options, and deploys.
set_up() {
  echo "Building the WAR and fetching $kind..."
  mvn -q -B -f "$root/pom.xml" -DskipTests package "dependency:unpack@$kind" dependency:copy@h2 >&2
  work=$(mktemp -d)
  trap tear_down EXIT
  configure "$work/$kind"
  queue=$work/queue
  mkdir "$queue"
  "$root/scripts/textspool" sandbox --port 0 "$@" >"$work/gateway.log" &
  sandbox=$!
  until url=$(grep -o 'http://[^ ]*' "$work/gateway.log"); do kill -0 $sandbox && sleep 0.2; done
  printf 'textspool.queue=%s\ntextspool.url=%s\n' "$queue" "$url" >"$config/textspool.properties"
  if [ "$kind" = wildfly ]; then
    cp "$root/target/textspool.war" "$base/deployments"
  else
    cp "$root/target/textspool.war" "$config/dropins"
  fi
  port=${PORT:-18080}
  page=http://127.0.0.1:$port/textspool/
}

boot() {
  echo "Starting $kind..."
  if [ "$kind" = wildfly ]; then
    LAUNCH_JBOSS_IN_BACKGROUND=1 JBOSS_PIDFILE=$work/pid sh "$servers"/wildfly-*/bin/standalone.sh \
      -Djboss.server.base.dir="$base" -Djboss.socket.binding.port-offset=$((port - 8080)) >>"$work/server.log" 2>&1 &
  else
    WLP_USER_DIR=$base HTTP_PORT=$port sh "$servers/wlp/bin/server" run textspool >>"$work/server.log" 2>&1 &
    echo $! >"$work/pid"
  fi
  launcher=$!
  for _ in $(seq 360); do
    api status >/dev/null 2>&1 && return
    kill -0 $launcher || break
    sleep 0.5
  done
  cat "$work/server.log" >&2
  return 1
}

tear_down() {
  [ ! -f "$work/pid" ] || kill "$(cat "$work/pid")" 2>/dev/null || true
  [ -z "${sandbox:-}" ] || kill "$sandbox" 2>/dev/null || true
  wait
  rm -rf "$work"
}

# api PATH [CURL OPTIONS]
api() {
  curl -sS --fail-with-body --noproxy '*' -u "operator:$password" "${page}api/$1" "${@:2}"
}

# Prints the first value of a member of the JSON on standard input.
member() {
  grep -o "\"$1\":\"\\?[A-Z0-9_]*" | sed -n '1s/.*[:"]//p'
}

await_end() {
  while api "executions/$1" | member status | grep -q 'START\|STOPPING'; do sleep 0.3; done
  api "executions/$1"
  echo
}

fill_queue() {
  for i in $(seq "$1"); do
    printf '{"to":"+120255501%02d","text":"Order %d is ready."}' $((i % ${2:-90})) "$i" >"$queue/order-$i.json"
  done
}
