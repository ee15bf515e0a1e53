#!/bin/bash
# Runs the main job from each of scripts/package's packages, away from the checkout, and expects the build's own report.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export TZ=UTC
umask 022 # Another user runs what is unpacked here.

# main_job ARCHIVE COMMAND...
main_job() {
  cat "$project"/sample-data/sacct/*.txt | "${@:2}" ingest - --archive "$1"
  "${@:2}" report --by account --format csv --archive "$1"
}

# Runs a command without root's rights, in a root folder that holds nothing but one unpacked package.
in_empty_root() {
  if ((EUID == 0)); then
    chroot --userspec 65534:65534 root "$@"
  else
    unshare --user --map-root-user --root root "$@"
  fi
}

main_job built.db "$project/build/effarchive" >expected.csv
grep -q '^climate,' expected.csv

dpkg-deb --extract "$project"/build/packages/*.deb deb
main_job deb.db deb/usr/bin/effarchive | diff expected.csv -

mkdir -p "root/any folder"
mkdir -m 1777 root/tmp
tar --extract --strip-components 1 --file "$project"/build/packages/*.tar.gz --directory "root/any folder"
ln -s "any folder/bin/effarchive" root/link
main_job /tmp/tarball.db in_empty_root /link | diff expected.csv -

rm -r root/link "root/any folder"
rpm2cpio "$project"/build/packages/*.rpm | cpio --extract --make-directories --quiet --directory root
main_job /tmp/rpm.db in_empty_root /usr/bin/effarchive | diff expected.csv -

echo "The .deb, the tarball and the RPM give the same report as the build."
