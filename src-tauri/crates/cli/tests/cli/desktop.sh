#!/bin/sh
# Stands in for midcall-desktop: says where it runs and with what, and fails.
{ echo "folder=$(pwd -P)"; env; } >&2
exit 1
