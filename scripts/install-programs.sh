#!/bin/sh
# Installs the external programs that are missing.
#   run   psiblast and mmseqs
#   test  those, Redis, PostgreSQL, Chromium, DISULFIND, curl and jq
# Uses brew on macOS and apt as root. For any other user, Debian's packages are unpacked under
# the user's cache folder, where dislocate.programs.find looks.
set -eu

case "${1:-}" in
run) wanted="psiblast mmseqs" ;;
test) wanted="psiblast mmseqs redis-server initdb chromium disulfinder curl jq" ;;
*) echo "Usage: $0 run|test" >&2; exit 2 ;;
esac

if [ "$(uname)" = Darwin ]; then
    home="${XDG_CACHE_HOME:-$HOME/Library/Caches}/dislocate/programs"
else
    home="${XDG_CACHE_HOME:-$HOME/.cache}/dislocate/programs"
fi

installed() (
    PATH="$PATH:$home/bin"
    for folder in /usr/lib/postgresql/*/bin; do PATH="$PATH:$folder"; done
    command -v "$1" >/dev/null
)

# The Debian package of a program, then its Homebrew formula where there is one.
packages_of() {
    case "$1" in
    psiblast) echo ncbi-blast+ blast ;;
    mmseqs) echo mmseqs2 mmseqs2 ;;
    redis-server) echo redis-server redis ;;
    initdb) echo postgresql postgresql ;;
    jq) echo jq jq ;;
    *) echo "$1" ;;
    esac
}

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

# Downloads the packages, with the dependencies that the system lacks, and unpacks them.
unpack() {
    work="$home/work" root="$home/root"
    rm -rf "$work"
    mkdir -p "$work/lists/partial" "$work/archives/partial" "$work/bin" "$root" "$home/bin"
    # The system's package lists may be absent or stale, and only root can refresh them.
    set -- -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Debug::NoLocking=true "$@"
    apt-get -qq "$@" update
    # shellcheck disable=SC2086
    apt-get -q -y --no-install-recommends --download-only "$@" install $debs
    for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done

    libraries=
    for folder in "$root"/usr/lib/*-linux-* "$root"/lib/*-linux-* "$root"/usr/lib/*-linux-*/pulseaudio \
        "$root/usr/lib/ncbi-blast+" "$root/usr/lib"; do
        if [ -d "$folder" ]; then libraries="$libraries:$folder"; fi
    done
    # Chromium cannot lay out text on a system without fonts.
    echo '<fontconfig><include ignore_missing="yes">/etc/fonts/fonts.conf</include>
<dir prefix="relative">usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>' >"$root/fonts.conf"
    for program in "$root"/usr/bin/* "$root"/usr/lib/postgresql/*/bin/*; do
        name="${program##*/}" options=
        # Debian's launchers and defaults name absolute paths, so go around them.
        case "$name" in
        psiblast | makeblastdb | blastdbcmd | redis-server | redis-cli) ;;
        initdb | pg_ctl | postgres | curl | jq) ;;
        mmseqs)
            if [ -L "$program" ]; then # A script that picks the build for this processor.
                # shellcheck disable=SC2016
                sed 's|^BASE=|BASE=$UNPACKED|' "$program" >"$root/mmseqs"
                program="$root/mmseqs"
                chmod +x "$program"
            fi
            ;;
        chromium) program="$root/usr/lib/chromium/chromium" ;;
        disulfinder) options="-k $(quoted "$root/usr/share/disulfinder")" ;;
        *) continue ;;
        esac
        cat >"$work/bin/$name" <<LAUNCHER
#!/bin/sh
export UNPACKED=$(quoted "$root") LD_LIBRARY_PATH=$(quoted "${libraries#:}")
export FONTCONFIG_FILE="\$UNPACKED/fonts.conf"
exec $(quoted "$program") $options "\$@"
LAUNCHER
    done
    # Launchers appear last, so that an interrupted run is simply repeated.
    chmod +x "$work"/bin/*
    mv "$work"/bin/* "$home/bin"
    rm -rf "$work"
}

missing='' debs='' formulae=''
for program in $wanted; do
    installed "$program" && continue
    # shellcheck disable=SC2046
    set -- $(packages_of "$program")
    missing="$missing $program" debs="$debs $1" formulae="$formulae${2:+ $2}"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing" >&2
# shellcheck disable=SC2086
if [ "$(uname)" != Darwin ] && command -v apt-get >/dev/null; then
    if [ "$(id -u)" = 0 ]; then
        apt-get -qq update
        DEBIAN_FRONTEND=noninteractive apt-get -q -y --no-install-recommends install $debs
    else
        unpack
    fi
elif command -v brew >/dev/null; then
    if [ -n "$formulae" ]; then brew install $formulae; fi
else
    echo "Neither apt nor brew was found. Install these yourself:$missing" >&2
    exit 1
fi
