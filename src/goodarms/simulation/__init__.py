"""Simulate algorithms on known arms, and summarize and compare their trials."""
