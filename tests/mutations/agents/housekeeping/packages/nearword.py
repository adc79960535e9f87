def best(query, names):
    """The shortest of the names that holds the query as a word, or None."""
    found = [name for name in names if query.lower() in name.lower().split()]
    return min(found, key=len, default=None)
