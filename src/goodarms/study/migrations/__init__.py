"""Open the studies that earlier releases stored. Format 1 is that of version 0.1.0, and format 2 that of 0.2.0."""
