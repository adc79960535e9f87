#!/usr/bin/env python
"""Django's own commands. Everyday work goes through the `resolveai` command."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "resolveai.settings")
    execute_from_command_line()
