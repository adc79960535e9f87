"""One ZIP file of every table and key, which restores onto SQLite or PostgreSQL alike."""
