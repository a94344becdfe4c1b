"""Modules that go into an export as they are. They import only what goes with them."""
