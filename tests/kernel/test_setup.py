import os
import sqlite3
import subprocess
import sys
from contextlib import closing

QUERIES = (
    "SELECT m.name, c.name, lower(c.type), c.[notnull], c.pk FROM sqlite_master m, pragma_table_info(m.name) c",
    "SELECT m.name, k.[from], k.[table] FROM sqlite_master m, pragma_foreign_key_list(m.name) k",
    "SELECT m.name, i.[unique], i.partial, (SELECT group_concat(name) FROM pragma_index_info(i.name))"
    " FROM sqlite_master m, pragma_index_list(m.name) i",
    "SELECT sql FROM sqlite_master WHERE type = 'trigger'",
    "SELECT app, name FROM django_migrations WHERE app != 'resolveai'",
    "SELECT g.name, p.codename FROM auth_group g JOIN auth_group_permissions ON group_id = g.id"
    " JOIN auth_permission p ON permission_id = p.id",
)


def schema(home):
    with closing(sqlite3.connect(home / "resolveai.sqlite3")) as database:
        return [set(database.execute(query)) for query in QUERIES]


def test_a_new_database_is_just_what_the_migrations_make(cli, tmp_path):
    cli("ledger", "verify")
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    migrate = [sys.executable, "-m", "django", "migrate", "--settings", "resolveai.settings", "--verbosity", "0"]
    subprocess.run(migrate, env=environment | {"RESOLVEAI_HOME": str(tmp_path / "migrated")}, check=True)
    assert all(schema(tmp_path / "home"))
    assert schema(tmp_path / "home") == schema(tmp_path / "migrated")
