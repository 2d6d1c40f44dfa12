"""Messaging apps: one file for each, and the queue through which they reach the bot."""
