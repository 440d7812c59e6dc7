"""The syntax of each kind of list file."""
