"""The course's mathematics: the only source of expected values and worked solutions."""
