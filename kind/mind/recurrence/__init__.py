"""Repeats: RFC 5545 rules on the owner's wall clock, the calendars they run on, and their words."""
