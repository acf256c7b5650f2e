"""Compare values, name verdicts and check derivations.

Student notebooks carry this same source under another package name, so it imports only NumPy,
the standard library and, by relative imports, itself.
"""
