"""Signing in to the console: by password, or through an OpenID Connect provider."""
