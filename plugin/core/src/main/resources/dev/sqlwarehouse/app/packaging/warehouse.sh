#!/bin/sh
# Starts the packaged project. JAVA_HOME names the Java runtime, and JAVA_OPTS adds options to it.
self=$0
while [ -h "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=$(dirname "$self")/$link ;; esac
done
home=$(CDPATH= cd -- "$(dirname "$self")/.." && pwd -P) || exit 2
jar=$home/lib/warehouse.jar
java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || {
  echo "No Java was found. Install a Java 17 runtime or later, or set JAVA_HOME." >&2
  exit 2
}

# A run is mostly too short for the second compiler and a parallel collector to pay.
options="-XX:TieredStopAtLevel=1 -XX:-DontCompileHugeMethods -XX:-UsePerfData -Dpicocli.converters.excludes=java.* -Xlog:disable -Xlog:all=warning,cds*=off:stderr"
case "$JAVA_OPTS $JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS" in *Use*GC*) ;; *) options="$options -XX:+UseSerialGC" ;; esac

# An archive of the classes that a goal loads shortens its start-up. It fits only this package, in this place, on this Java.
# The goal's first run lists the classes and its second archives them, so that a container which runs once pays nothing.
sharing=-Xshare:auto
cache=${WAREHOUSE_CACHE-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/warehouse}
case $1 in
  build | run | test | seed | snapshot | ingest | compile | parse | ls | show)
    place=$cache/$(printf %s "$home" | cksum | tr ' ' -)-$1
    kept=$place-$(ls -liL "$java" "$jar" | cksum | tr ' ' -)
    if [ -n "$cache" ] && [ ! -e "$kept.jsa" ] && mkdir -p "$cache" 2> /dev/null && [ -w "$cache" ]; then
      if mv "$kept.classes" "$kept.$$" 2> /dev/null; then
        # Java 17 archives no class from a path with a space or an accent, so it reads copies, through a link that then leads to the originals.
        # An empty archive stands for one that this Java cannot make.
        copies=$(mktemp -d) && cp -p "$home"/lib/*.jar "$copies" && ln -sfn "$copies" "$kept.lib" &&
          "$java" -Xshare:dump "-XX:SharedClassListFile=$kept.$$" "-XX:SharedArchiveFile=$kept.$$.jsa" -cp "$kept.lib/warehouse.jar" > /dev/null 2>&1 || : > "$kept.$$.jsa"
        ln -sfn "$home/lib" "$kept.lib"
        mv -f "$kept.$$.jsa" "$kept.jsa"
        rm -rf "$kept.$$" "$copies"
      else
        for old in "$place"-*; do
          case $old in "$kept"*) ;; *) rm -f "$old" ;; esac
        done
        sharing=-XX:DumpLoadedClassList=$kept.classes
      fi
    fi
    if [ -n "$cache" ] && [ -s "$kept.jsa" ]; then sharing=-XX:SharedArchiveFile=$kept.jsa; fi
    ;;
esac

set -f
exec "$java" $options "$sharing" $JAVA_OPTS -jar "$jar" "$@"
