"""Stores and delivers the files that Kin or a host has made."""
