"""The config's schema and validation. config/README.md is generated from the schema."""
