"""Parse files into columns, with one module per file format.

A reader returns the requested columns in order, followed by the header's context columns. If no column is
requested, it returns all of them. An unreadable or malformed file raises DataError.
"""
