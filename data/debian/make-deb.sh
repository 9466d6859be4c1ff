#!/bin/sh
# Usage: make-deb.sh BUILD_FOLDER, for a folder set up with --prefix=/usr. Leaves the package there.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
cd "$1"
umask 022

stage=$PWD/debian/goodfit
version=$(sed -n 's/^#define GF_VERSION "\(.*\)"/\1/p' config.h)
rm -rf debian
mkdir -p "$stage/DEBIAN"
ninja programs
meson install --no-rebuild --quiet --destdir "$stage"
gzip -9n "$stage"/usr/share/man/man1/*.1
install -Dm644 "$here/copyright" "$stage/usr/share/doc/goodfit/copyright"
gzip -9n <"$here/../../CHANGELOG.md" >"$stage/usr/share/doc/goodfit/changelog.gz"
(cd "$stage" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)

# dpkg-shlibdeps reads the libraries off the programs, and wants a debian/control to be there.
: >debian/control
libraries=$(dpkg-shlibdeps -O "$stage"/usr/bin/* | sed 's/^shlibs:Depends=//')
sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
  -e "s/@SIZE@/$(du -sk "$stage" | cut -f1)/" -e "s/@LIBRARIES@/$libraries/" \
  "$here/control.in" >"$stage/DEBIAN/control"
dpkg-deb --root-owner-group --build "$stage" .
