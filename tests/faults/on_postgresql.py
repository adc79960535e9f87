"""Run a command with DATABASE_URL set to a throwaway PostgreSQL: python -m tests.faults.on_postgresql pytest"""

import os
import subprocess
import sys

from tests.faults.servers import PostgreSQL

if __name__ == "__main__":
    with PostgreSQL(durable=False) as server:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": server.url()})
    sys.exit(status)
