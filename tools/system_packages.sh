#!/bin/sh
# Installs any of the given Debian packages that are missing. Tests need them for PNGs and a browser.
set -eu
if ! command -v apt-get >/dev/null; then
    echo "The checks need these Debian packages: $*. If they fail, install your system's equivalents."
    exit 0
fi
missing=
for package; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0
echo "Installing the system packages:$missing"
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
