#!/bin/sh
# Stands in for midcall-desktop. The first launch ends quietly. The next says where it runs and with what, and fails.
mkdir "$MIDCALL_HOME/launched" 2>/dev/null && exit 0
{ echo "folder=$(pwd -P)"; env; } >&2
exit 1
