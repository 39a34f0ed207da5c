#!/bin/sh
# Stands in for the browser: writes down the URL, beside the link that it was started through.
printf '%s\n' "$1" >> "$(dirname "$0")/opened"
