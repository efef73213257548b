#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing, as root or through sudo.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian, so install these yourself (see docs/building.md): $*" >&2
  exit 0
fi

missing=()
for package in "$@"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed ]] || missing+=("$package")
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

echo "Installing: ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
[[ $EUID -eq 0 ]] || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
