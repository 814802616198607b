"""KAAR: sampling with ever more knowledge of the puzzle's objects, one abstraction after another."""
