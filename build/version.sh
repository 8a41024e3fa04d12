#!/bin/sh
# Prints the version: 1.2.3 at the tag v1.2.3, and 1.2.3+4.gabc1234 four commits
# later. With no tag it counts from 0.0.0.
cd "$(dirname "$0")/.." || exit

if [ ! -e .git ]; then
	echo 0.0.0
elif described=$(git describe --tags --match 'v[0-9]*.[0-9]*.[0-9]*' 2>/dev/null); then
	echo "$described" | sed -E 's/^v//; s/-([0-9]+)-(g[0-9a-f]+)$/+\1.\2/'
else
	echo "0.0.0+$(git rev-list --count HEAD).g$(git rev-parse --short HEAD)"
fi
