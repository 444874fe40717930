"""Columns of text cells, and their interpretation as headers, numbers and arm names."""
