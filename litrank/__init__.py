"""Offline literature mining."""
