"""The checks that `kin doctor` runs."""
