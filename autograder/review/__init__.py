"""The marking app."""

from autograder.review.server import create_app, serve

__all__ = ["create_app", "serve"]
