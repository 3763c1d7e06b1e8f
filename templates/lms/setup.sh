#!/usr/bin/env bash
# The zip holds every library that the marker needs, so only Python itself is required.
set -e
command -v python3 >/dev/null || { apt-get update && apt-get install -y python3; }
