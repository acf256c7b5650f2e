"""Seminar: builds, checks and grades course notebooks."""
