"""Check a derivation line by line, in random worlds where only the cited fact holds."""

from .auditing import audit
from .checker import Checker, Reading
from .theorem import Theorem

__all__ = ["Checker", "Reading", "Theorem", "audit"]
