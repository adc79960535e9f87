"""The other end of `Deployment.call`."""

import json
import sys
from pkgutil import resolve_name

from resolveai.cli import start_django


def make_tokens(*roles):
    from resolveai.kernel import accounts

    operator = accounts.local_operator()
    users = {
        role: accounts.add_user(f"a_{role}", [] if role == "admin" else [role], by=operator, admin=role == "admin")
        for role in roles
    }
    return {role: accounts.create_token(user, by=operator) for role, user in users.items()}


if __name__ == "__main__":
    start_django()
    from resolveai.cli.local import open_data

    open_data()
    print(json.dumps(resolve_name(sys.argv[1])(*json.loads(sys.argv[2]))))
