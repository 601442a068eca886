"""Maps, charts, tables and pages."""
